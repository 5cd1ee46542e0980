# The Secret "anthropic" is not in Git; bring it with your usual tool, such as SOPS or External Secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evals
resources: [suite.yaml, digest.yaml]
configMapGenerator:
  - name: prompts
    files: [slugify.md]
# An edited prompt gives the ConfigMap a new name, and so the suite a new generation, which Flux and Argo CD wait for.
# Only that case runs again, since identity comes from the text.
configurations: [references.yaml]
