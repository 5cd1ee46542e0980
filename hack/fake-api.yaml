apiVersion: v1
kind: Service
metadata: {name: fake-api, namespace: claudejob-test}
spec:
  selector: {app: fake-api}
  ports: [{name: http, port: 80, targetPort: 8080}, {name: https, port: 443, targetPort: 8443}, {name: gateway, port: 8444}]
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
          args: [/cli, /certificates]
          resources:
            requests: {cpu: 250m}
          startupProbe: {tcpSocket: {port: 8444}, periodSeconds: 1, failureThreshold: 120}
          volumeMounts: [{name: cli, mountPath: /cli, readOnly: true}, {name: certificates, mountPath: /certificates}]
      volumes: [{name: cli, hostPath: {path: "@CLI@"}}, {name: certificates, secret: {secretName: certificates}}]
