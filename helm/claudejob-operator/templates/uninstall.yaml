{{- /* Takes the operator's finalizer off live pods once the operator is gone, so that nothing stays Terminating. */}}
{{- $name := print (include "claudejob.name" .) "-uninstall" }}
{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "claudejob.labels" . | nindent 4 }}
  annotations: {{ toJson $hook }}
{{- include "claudejob.grant" (dict "root" . "name" $name "account" $name "annotations" $hook "namespaces" .Values.watchNamespaces "rules" `- {apiGroups: [""], resources: [pods], verbs: [list, patch]}`) }}
{{- include "claudejob.grant" (dict "root" . "name" (print $name "-wait") "account" $name "annotations" $hook "namespaces" (list .Release.Namespace) "rules" `- {apiGroups: [""], resources: [pods], verbs: [list]}`) }}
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
  activeDeadlineSeconds: 240
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      {{- include "claudejob.pod" . | nindent 6 }}
      containers:
        - name: uninstall
          args: [uninstall]
          {{- include "claudejob.container" . | nindent 10 }}
