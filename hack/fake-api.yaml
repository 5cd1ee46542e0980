apiVersion: v1
kind: Namespace
metadata: {name: claudejob-test}
---
apiVersion: v1
kind: Service
metadata: {name: fake-api, namespace: claudejob-test}
spec:
  selector: {app: fake-api}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: fake-api, namespace: claudejob-test}
spec:
  # Scripts live in memory, so there must never be two.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: fake-api}
  template:
    metadata:
      labels: {app: fake-api}
      annotations: {build: "@BUILD@"}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: fake-api
          image: localhost/claudejob-fake-api:@VERSION@
          args: [/cli]
          resources:
            requests: {cpu: 100m}
          startupProbe: {tcpSocket: {port: 8080}, periodSeconds: 1, failureThreshold: 120}
          volumeMounts: [{name: cli, mountPath: /cli, readOnly: true}]
      volumes: [{name: cli, hostPath: {path: "@CLI@"}}]
