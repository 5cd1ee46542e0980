apiVersion: v1
kind: Service
metadata:
  name: {{ include "claudejob.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
    {{- include "claudejob.selector" . | nindent 4 }}
spec:
  selector: {{- include "claudejob.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
