# The test cluster's chart values. The fake API's server also serves releases and records webhooks.
cli:
  mirror: http://fake-api.claudejob-test.svc.cluster.local/releases
notify:
  targets:
    team: {type: slack, url: "http://fake-api.claudejob-test.svc.cluster.local/inbox/team"}
    audit: {type: json, url: "http://fake-api.claudejob-test.svc.cluster.local/inbox/audit"}
