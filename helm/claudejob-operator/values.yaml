image:
  # Where ./dev push put claudejob-operator and claudejob-agent. The default names the images that ./dev up loads.
  registry: localhost
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of pull Secrets. Runs use the images too, so each must also exist in the jobs' namespaces.
  pullSecrets: []

# The namespaces whose jobs run. Empty means all; a list gets a Role in each instead of a ClusterRole.
watchNamespaces: []

cli:
  # Serves VERSION/manifest.json and VERSION/PLATFORM/claude.
  mirror: https://downloads.claude.ai/claude-code-releases

# Defaults for a job's pod.image and pod.resources.
agent:
  # Default: claudejob-agent from image.registry.
  image: ""
  # No memory limit, because reaching one discards paid work.
  resources:
    requests: {cpu: 20m, memory: 256Mi}

sidecar:
  # No CPU limit: it would slow the download of the CLI many times over.
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 192Mi}
  # For the download, such as JAVA_TOOL_OPTIONS with -Dhttps.proxyHost.
  env: []

crds:
  # Set to false when another release, or kubectl apply -f crds/, owns them.
  install: true

# The operator's own pods. One leads, and the others stand by.
replicas: 1
# Every job and kept run is cached with its prompt, so thousands of long prompts need a higher limit.
resources:
  requests: {cpu: 50m, memory: 256Mi}
  limits: {memory: 768Mi}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
