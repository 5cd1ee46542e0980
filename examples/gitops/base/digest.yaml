# A scheduled job is healthy while it is valid, so a failed night does not fail the sync.
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: digest}
spec:
  prompt: List last week's Claude Code releases, and what in them could affect unattended jobs.
  allowedTools: [WebSearch, WebFetch]
  version: 2.1.301
  credentialsSecret: anthropic
  schedule: "0 6 * * mon"
  deadline: {after: 3h, expectedDuration: 15m}
