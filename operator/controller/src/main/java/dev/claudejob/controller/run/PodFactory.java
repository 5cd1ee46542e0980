package dev.claudejob.controller.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.JobSpec;
import dev.claudejob.api.Lists;
import dev.claudejob.api.Names;
import dev.claudejob.api.PodOptions;
import dev.claudejob.controller.Api;
import dev.claudejob.controller.Settings;
import dev.claudejob.core.Json;
import dev.claudejob.core.supervise.PodLayout;
import dev.claudejob.core.supervise.RunPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds a run's pod, without a client. */
final class PodFactory {
    static final String AGENT = "agent";
    static final String SIDECAR = "sidecar";

    private static final long DEFAULT_USER = 1000;
    private static final long GRACE_SECONDS = 20;
    private static final String LAUNCHER = launcher();
    private static final SecurityContext RESTRICTED = new SecurityContextBuilder()
            .withAllowPrivilegeEscalation(false)
            .withNewCapabilities()
            .withDrop("ALL")
            .endCapabilities()
            .build();

    private PodFactory() {}

    static Pod build(ClaudeRun run, String name, RunPlan plan, Settings settings) {
        JobSpec spec = run.getSpec().template();
        PodOptions options = spec.podOptions();
        long user = requireNonNullElse(options.runAsUser(), DEFAULT_USER);
        return new PodBuilder()
                .withMetadata(metadata(run, name, plan))
                .withNewSpec()
                .withRestartPolicy("Never")
                .withActiveDeadlineSeconds(plan.budget().activeDeadlineSeconds())
                .withTerminationGracePeriodSeconds(GRACE_SECONDS)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(user)
                .withRunAsGroup(user)
                .withFsGroup(user)
                .withFsGroupChangePolicy("OnRootMismatch")
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .withServiceAccountName(options.serviceAccountName())
                .withImagePullSecrets(Stream.concat(
                                settings.imagePullSecrets().stream(),
                                Lists.orEmpty(options.imagePullSecrets()).stream())
                        .distinct()
                        .toList())
                .withNodeSelector(options.nodeSelector())
                .withTolerations(options.tolerations())
                .withAffinity(options.affinity())
                .withPriorityClassName(options.priorityClassName())
                .withRuntimeClassName(options.runtimeClassName())
                .withSchedulingGates(options.schedulingGates())
                .withVolumes(PodVolumes.volumes(spec))
                .withInitContainers(sidecar(spec, settings))
                .withContainers(agent(run, plan, settings))
                .endSpec()
                .build();
    }

    static ResourceRequirements agentResources(JobSpec spec, Settings settings) {
        return requireNonNullElse(spec.podOptions().resources(), settings.agentResources());
    }

    private static ObjectMeta metadata(ClaudeRun run, String name, RunPlan plan) {
        PodOptions options = run.getSpec().template().podOptions();
        var metadata = new ObjectMetaBuilder()
                .withNamespace(run.getMetadata().getNamespace())
                .withName(name)
                .withOwnerReferences(Api.reference(run))
                .withFinalizers(Names.HOLD)
                .addToLabels(requireNonNullElse(options.labels(), Map.of()))
                .addToLabels(Names.RUN_LABEL, run.name())
                .addToLabels(Names.HOLD, "true")
                .addToAnnotations("kubectl.kubernetes.io/default-container", SIDECAR)
                .addToAnnotations(requireNonNullElse(options.annotations(), Map.of()))
                .addToAnnotations(Plans.PLAN_ANNOTATION, Json.write(plan))
                .addToAnnotations(Plans.PROMPT_ANNOTATION, run.getSpec().prompt());
        Api.owner(run)
                .ifPresent(owner -> metadata.addToLabels(run.getSpec().origin().ownerLabel(), owner.getName()));
        Optional.ofNullable(run.getSpec().template().lock())
                .ifPresent(lock -> metadata.addToLabels(Names.LOCK_LABEL, lock.name()));
        return metadata.build();
    }

    private static Container agent(ClaudeRun run, RunPlan plan, Settings settings) {
        JobSpec spec = run.getSpec().template();
        String image = spec.podOptions().image();
        return new ContainerBuilder()
                .withName(AGENT)
                .withImage(requireNonNullElse(image, settings.agentImage()))
                .withImagePullPolicy(image == null ? settings.imagePullPolicy() : null)
                .withCommand("sh", "-c", LAUNCHER, "launcher", PodLayout.ROOT)
                // What is written there shows in the pod's status unmasked, so it is not where scripts expect it.
                .withTerminationMessagePath("/dev/claudejob-unused")
                .withWorkingDir(PodLayout.WORKSPACE)
                .withEnvFrom(PodEnvironment.credentials(spec, null))
                .withEnv(PodEnvironment.agent(run, plan))
                .withVolumeMounts(PodVolumes.agentMounts(spec))
                .withResources(agentResources(spec, settings))
                .withSecurityContext(RESTRICTED)
                .build();
    }

    private static Container sidecar(JobSpec spec, Settings settings) {
        return new ContainerBuilder()
                .withName(SIDECAR)
                .withRestartPolicy("Always")
                .withImage(settings.image())
                .withImagePullPolicy(settings.imagePullPolicy())
                .withCommand("claudejob-sidecar")
                .withEnvFrom(PodEnvironment.credentials(spec, PodLayout.SECRET_PREFIX))
                .withEnv(settings.sidecarEnv())
                .addAllToEnv(PodEnvironment.secretsToMask(spec))
                .withVolumeMounts(PodVolumes.sidecarMounts(spec))
                .withResources(settings.sidecarResources())
                .withSecurityContext(new SecurityContextBuilder(RESTRICTED)
                        .withReadOnlyRootFilesystem(true)
                        .build())
                .build();
    }

    private static String launcher() {
        try (InputStream script = requireNonNull(PodFactory.class.getResourceAsStream("/launcher.sh"))) {
            // The kubelet expands $(NAME) in a command, and reads $$ as one $.
            return new String(script.readAllBytes(), UTF_8).replace("$", "$$");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
