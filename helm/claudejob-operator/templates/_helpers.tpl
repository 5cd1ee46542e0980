{{- define "claudejob.name" -}}
{{- ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "claudejob.labels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "claudejob.selector" -}}
claudejob.dev/operator: {{ include "claudejob.name" . }}
{{- end }}

{{/* Takes the root context and an image's name. */}}
{{- define "claudejob.image" -}}
{{- $ := index . 0 -}}
{{ trimSuffix "/" $.Values.image.registry }}/{{ index . 1 }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
{{- end }}

{{- define "claudejob.pullSecrets" -}}
[{{ range $i, $name := .Values.image.pullSecrets }}{{ if $i }},{{ end }}{"name": {{ toJson $name }}}{{ end }}]
{{- end }}

{{/* What the operator, the cache and the uninstall hook share. */}}
{{- define "claudejob.pod" -}}
imagePullSecrets: {{ include "claudejob.pullSecrets" . }}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
priorityClassName: {{ .Values.priorityClassName | quote }}
{{- end }}

{{- define "claudejob.program" -}}
image: {{ include "claudejob.image" (list . "claudejob-operator") | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "claudejob.container" -}}
{{- $formats := dict -}}
{{- range $name, $target := .Values.notify.targets }}{{ $_ := set $formats $name $target.type }}{{ end -}}
{{ include "claudejob.program" . }}
env:
  {{- with .Values.env }}{{ toYaml . | nindent 2 }}{{ end }}
  - name: POD_NAME
    valueFrom: {fieldRef: {fieldPath: metadata.name}}
  - name: CLAUDEJOB_SETTINGS
    value: {{ dict
      "namespace" .Release.Namespace
      "name" (include "claudejob.name" .)
      "watchNamespaces" (.Values.watchNamespaces | default list)
      "image" (include "claudejob.image" (list . "claudejob-operator"))
      "agentImage" (.Values.agent.image | default (include "claudejob.image" (list . "claudejob-agent")))
      "imagePullPolicy" .Values.image.pullPolicy
      "imagePullSecrets" (include "claudejob.pullSecrets" . | fromJsonArray)
      "mirror" .Values.cli.mirror
      "cache" (ternary (printf "http://%s-cache.%s.svc" (include "claudejob.name" .) .Release.Namespace) nil .Values.cli.cache.enabled)
      "notifyTargets" $formats
      "prices" .Values.prices
      "agentResources" (.Values.agent.resources | default dict)
      "sidecarResources" (.Values.sidecar.resources | default dict)
      "sidecarEnv" (.Values.sidecar.env | default list)
      | toJson | replace "$" "$$" | quote }}
resources: {{ toJson .Values.resources }}
{{- end }}

{{/*
Grants the rules to the operator's service account: in the given namespaces, or everywhere if there are none.
Takes a dict of root, name, namespaces, rules and annotations.
*/}}
{{- define "claudejob.grant" -}}
{{- range $namespace := .namespaces | default (list "") }}
{{- $kind := ternary "ClusterRole" "Role" (eq $namespace "") }}
{{- $metadata := dict "name" $.name "labels" (include "claudejob.labels" $.root | fromYaml) "annotations" ($.annotations | default dict) }}
{{- if $namespace }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- $.rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "claudejob.name" $.root }}, namespace: {{ $.root.Release.Namespace | quote }}}
{{- end }}
{{- end }}
