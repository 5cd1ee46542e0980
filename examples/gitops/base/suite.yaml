# Compares the present pin with the next, on two models. A re-sync runs nothing, and an edited case runs only its four cells.
apiVersion: claudejob.dev/v1alpha1
kind: ClaudeSuite
metadata: {name: next-pin}
spec:
  template:
    credentialsSecret: anthropic
    allowedTools: [Bash]
    limits: {maxCostUSD: 0.5, maxTurns: 20}
  matrix:
    versions: [2.1.301, 2.1.358]
    models: [sonnet, opus]
  parallelism: 4
  deadline: {after: 2h, expectedDuration: 2m}
  maxCostUSD: 10
  minPassRate: 0.8
  cases:
    - name: arithmetic
      prompt: What is 17 times 23? Answer with the number alone.
      check: grep -x 391 "$CLAUDEJOB_RESULT_FILE"
    - name: create-file
      prompt: Create greeting.txt holding exactly the word hello.
      check: test "$(cat greeting.txt)" = hello
    - name: read-environment
      prompt: Find the value of the environment variable COLOUR, and answer with it alone.
      env: [{name: COLOUR, value: teal}]
      check: grep -x teal "$CLAUDEJOB_RESULT_FILE"
    - name: start-repository
      prompt: Start a git repository here, on a branch named trunk.
      check: grep refs/heads/trunk .git/HEAD
    - name: slugify
      promptFrom: {configMapKeyRef: {name: prompts, key: slugify.md}}
      check: test "$(bash slugify.sh ' Hello,  World! ')" = hello-world
