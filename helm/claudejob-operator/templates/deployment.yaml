apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "claudejob.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "claudejob.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "claudejob.labels" . | nindent 8 }}
        {{- include "claudejob.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ include "claudejob.name" . }}
      affinity: {{ toJson .Values.affinity }}
      {{- include "claudejob.pod" . | nindent 6 }}
      containers:
        - name: operator
          {{- include "claudejob.container" . | nindent 10 }}
          ports:
            - {name: metrics, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            - {name: notify, mountPath: /etc/claudejob/notify, readOnly: true}
      volumes:
        {{- /* Optional, because a missing webhook must not stop every job. */}}
        - name: notify
          projected:
            sources:
              - secret: {name: {{ include "claudejob.name" . }}-notify, optional: true}
              {{- range $name, $target := .Values.notify.targets }}
              {{- with $target.urlFrom }}
              - secret: {name: {{ .secretKeyRef.name | quote }}, optional: true, items: [{key: {{ .secretKeyRef.key | quote }}, path: {{ $name | quote }}}]}
              {{- end }}
              {{- end }}
