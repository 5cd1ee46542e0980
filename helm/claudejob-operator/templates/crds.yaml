{{- /* Helm never upgrades a chart's crds/ folder, and an old CRD silently drops new fields. */}}
{{- if .Values.crds.install }}
{{- range $_, $file := .Files.Glob "files/*.claudejob.dev.json" }}
{{- $crd := toString $file | fromJson }}
{{- $_ := set $crd.metadata "labels" (include "claudejob.labels" $ | fromYaml) }}
{{- /* Deleting a CRD deletes every job and its record of what has run. */}}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false") }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
