# Reviews a private repository each night, pushes its fixes as a branch, and returns its findings as JSON.
# Change the two URLs, and create the Secrets:
#   kubectl create secret generic anthropic --from-literal=ANTHROPIC_API_KEY=...
#   kubectl create secret generic repository --from-literal=username=... --from-literal=password=...
#   kubectl create secret generic tracker --from-literal=token=...
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeJob
metadata: {name: review}
spec:
  prompt: |
    Review the last day's commits, which recent.log lists. Look each problem up in the tracker, and skip known ones.
    Commit the fixes that are safe on the current branch, then push it, even if there are none. Report all findings.
  appendSystemPrompt: Nobody is watching, so ask no questions. Never rewrite history.
  version: 2.1.358
  model: opus
  fallbackModel: sonnet
  credentialsSecret: anthropic
  schedule: "0 2 * * *"
  timeZone: Asia/Tokyo
  deadline: {at: "07:00", expectedDuration: 45m}
  limits: {maxCostUSD: 5}

  workspace:
    git:
      url: https://git.example.com/team/app.git
      ref: main
      secretName: repository
    setup: |
      git switch --create "review/$CLAUDEJOB_RUN"
      echo recent.log >>.git/info/exclude
      git log --since=yesterday --stat >recent.log

  permissionMode: dontAsk
  allowedTools:
    - Read
    - Grep
    - Glob
    - Edit
    - Bash(git diff:*)
    - Bash(git show:*)
    - Bash(git add:*)
    - Bash(git commit:*)
    - Bash(git push)
    - mcp__tracker__search
  mcpServers:
    tracker:
      type: http
      url: https://tracker.example.com/mcp
      headers: {Authorization: "Bearer ${TRACKER_TOKEN}"}
  env:
    - {name: TRACKER_TOKEN, valueFrom: {secretKeyRef: {name: tracker, key: token}}}

  outputSchema:
    type: object
    required: [summary, findings]
    properties:
      summary: {type: string}
      findings:
        type: array
        items:
          type: object
          required: [file, problem, fixed]
          properties:
            file: {type: string}
            problem: {type: string}
            fixed: {type: boolean}
  check: git ls-remote origin "refs/heads/review/$CLAUDEJOB_RUN" | grep "$(git rev-parse HEAD)"
