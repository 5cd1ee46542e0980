# Weekday mornings, with limits on money and patience, and a prompt kept in a ConfigMap.
apiVersion: v1
kind: ConfigMap
metadata: {name: prompts}
data:
  advisories.md: |
    Find the security advisories that the Kubernetes project published in the last three days.
    For each, give the affected versions and the fix.
---
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: advisories}
spec:
  promptFrom:
    configMapKeyRef: {name: prompts, key: advisories.md}
  version: 2.1.358
  model: opus
  fallbackModel: sonnet
  allowedTools: [WebSearch, WebFetch]
  tolerate: [PermissionDenied]
  credentialsSecret: anthropic
  schedule: "30 6 * * mon-fri"
  timeZone: Europe/Berlin
  deadline: {at: "09:00", expectedDuration: 20m, allowLate: 30m}
  retry: {maxOverloadWait: 45m}
  limits: {maxCostUSD: 3, maxTurns: 40}
