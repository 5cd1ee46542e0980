# One-off jobs with deadlines short enough to watch. ./dev demo has the fake API give each a different outage.
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: endless-overload}
spec:
  prompt: Name three uses of a native sidecar.
  version: 2.1.358
  credentialsSecret: anthropic
  deadline: {after: 90s, expectedDuration: 45s}
---
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: near-usage-limit}
spec:
  prompt: Explain a finalizer in one sentence.
  version: 2.1.292
  credentialsSecret: anthropic
  deadline: {after: 5m, expectedDuration: 1m}
---
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: weekly-usage-limit}
spec:
  prompt: Explain a lease in one sentence.
  version: 2.1.358
  credentialsSecret: anthropic
  deadline: {after: 3h, expectedDuration: 1h}
