# The test cluster's chart values. The fake API's server also records webhooks.
notify:
  targets:
    team: {type: slack, url: "http://fake-api.claudejob-test.svc.cluster.local/inbox/team"}
    audit: {type: json, url: "http://fake-api.claudejob-test.svc.cluster.local/inbox/audit"}
prices:
  team-model: {input: 1, output: 2}
