{{- /* A webhook's URL is a credential, so even one given in the values reaches the operator as a Secret. */}}
{{- $urls := dict }}
{{- range $name, $target := .Values.notify.targets }}
{{- with $target.url }}{{ $_ := set $urls $name (b64enc .) }}{{ end }}
{{- end }}
{{- if $urls }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "claudejob.name" . }}-notify
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
data: {{ toJson $urls }}
{{- end }}
