# With no schedule it runs once. Applying it again starts nothing; changing the prompt does.
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: haiku}
spec:
  prompt: Write a haiku about a pod that waits out an outage.
  version: 2.1.358
  credentialsSecret: anthropic
  deadline: {after: 30m, expectedDuration: 2m}
