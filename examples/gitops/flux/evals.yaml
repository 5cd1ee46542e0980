apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: evals, namespace: flux-system}
spec:
  url: https://git.example.com/team/evals.git
  ref: {branch: main}
  interval: 1m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: evals, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: evals}
  path: ./base
  interval: 10m
  prune: true
  # Ready once the suite has passed, so a Kustomization that moves the pin can depend on this one.
  wait: true
  # Longer than the suite's deadline.
  timeout: 2h10m
