{{- define "claudejob.monitoringMetadata" -}}
{{- $ := index . 0 -}}
name: {{ include "claudejob.name" $ }}{{ index . 2 }}
namespace: {{ $.Release.Namespace | quote }}
labels: {{ merge (dict) (index . 1 | default dict) (include "claudejob.labels" $ | fromYaml) | toJson }}
{{- end }}
{{- with .Values.metrics.serviceMonitor }}{{ if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "claudejob.monitoringMetadata" (list $ .labels "") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "claudejob.selector" $ | nindent 6 }}
  endpoints:
    {{- /* Otherwise Prometheus would replace each job's namespace with the operator's. */}}
    - {port: metrics, interval: {{ .interval | quote }}, honorLabels: true}
{{- end }}{{ end }}
{{- with .Values.metrics.alerts }}{{ if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "claudejob.monitoringMetadata" (list $ .labels "") | nindent 2 }}
spec: {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}{{ end }}
{{- with .Values.metrics.dashboard }}{{ if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "claudejob.monitoringMetadata" (list $ .labels "-dashboard") | nindent 2 }}
data:
  claudejob.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- end }}{{ end }}
