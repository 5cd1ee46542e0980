nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - {kind: ClaudeSuite, path: spec/cases/promptFrom/configMapKeyRef/name}
      - {kind: ClaudeJob, path: spec/promptFrom/configMapKeyRef/name}
