apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: evals, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/team/evals.git", targetRevision: main, path: base}
  destination: {server: "https://kubernetes.default.svc", namespace: evals}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # A client-side apply fails once a suite passes 256 KiB.
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
