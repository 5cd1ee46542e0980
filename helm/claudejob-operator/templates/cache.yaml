{{- if .Values.cli.cache.enabled }}
{{- $name := print (include "claudejob.name" .) "-cache" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
spec:
  selector: {claudejob.dev/cache: {{ $name }}}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {claudejob.dev/cache: {{ $name }}}
  template:
    metadata:
      labels:
        {{- include "claudejob.labels" . | nindent 8 }}
        claudejob.dev/cache: {{ $name }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      {{- include "claudejob.pod" . | nindent 6 }}
      containers:
        - name: cache
          {{- include "claudejob.program" . | nindent 10 }}
          command: [claudejob-cache, {{ .Values.cli.mirror | quote }}, /builds, {{ .Values.cli.cache.maxBuilds | int | quote }}]
          env: {{ toJson (.Values.sidecar.env | default list) }}
          resources: {{ toJson .Values.cli.cache.resources }}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe: {tcpSocket: {port: http}, periodSeconds: 1, failureThreshold: 120}
          volumeMounts:
            - {name: builds, mountPath: /builds}
      volumes:
        {{- /* Up to three more builds are on disk while they are being fetched. */}}
        - {name: builds, emptyDir: {sizeLimit: {{ mul 512 (add 3 .Values.cli.cache.maxBuilds) }}Mi}}
{{- end }}
