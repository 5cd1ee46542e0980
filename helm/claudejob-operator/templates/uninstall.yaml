{{- /*
Stops the operator and takes its finalizer off live pods, so that nothing stays Terminating. It runs before the
uninstall, with the operator's own Roles: a hook could not create one in a listed namespace that has been deleted.
*/}}
{{- $operator := include "claudejob.name" . }}
{{- $name := print $operator "-uninstall" }}
{{- $hook := dict "helm.sh/hook" "pre-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- define "claudejob.stopRules" -}}
- {apiGroups: [apps], resources: [deployments], resourceNames: [{{ . }}], verbs: [get, patch]}
- {apiGroups: [""], resources: [pods], verbs: [list]}
{{- end }}
{{- include "claudejob.grant" (dict "root" . "name" $name "annotations" $hook "namespaces" (list .Release.Namespace) "rules" (include "claudejob.stopRules" $operator)) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") $hook | toJson }}
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 180
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $operator }}
      {{- include "claudejob.pod" . | nindent 6 }}
      containers:
        - name: uninstall
          args: [uninstall]
          {{- include "claudejob.container" . | nindent 10 }}
