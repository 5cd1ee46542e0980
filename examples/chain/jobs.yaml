# Two steps on one slot, sharing no files: announce starts once audit has succeeded, and is skipped if audit fails.
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: audit}
spec:
  prompt: Check that the links on kubernetes.io/releases work.
  allowedTools: [WebFetch]
  version: 2.1.358
  credentialsSecret: anthropic
  schedule: "0 7 * * *"
  deadline: {after: 20m, expectedDuration: 5m}
---
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: announce}
spec:
  prompt: Announce the newest release on kubernetes.io/releases in one line.
  allowedTools: [WebFetch]
  version: 2.1.358
  credentialsSecret: anthropic
  schedule: "0 7 * * *"
  deadline: {after: 30m, expectedDuration: 5m}
  needs: [audit]
