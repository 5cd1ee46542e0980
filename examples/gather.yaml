# Every day at 05:00 in Tokyo, for a reader at 08:00. The work takes up to an hour, so two hours of outage are waited out.
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: gather}
spec:
  prompt: Summarise yesterday's Kubernetes news.
  allowedTools: [WebSearch, WebFetch]
  version: 2.1.301
  credentialsSecret: anthropic
  schedule: "0 5 * * *"
  timeZone: Asia/Tokyo
  deadline: {at: "08:00", expectedDuration: 1h}
