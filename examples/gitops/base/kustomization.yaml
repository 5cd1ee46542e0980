# The Secret "anthropic" is not in Git; bring it with your usual tool, such as SOPS or External Secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evals
resources: [suite.yaml, digest.yaml]
configMapGenerator:
  - name: prompts
    files: [slugify.md]
    # Identity comes from the prompt's text, so the ConfigMap needs no new name when it changes.
    options: {disableNameSuffixHash: true}
