package dev.claudejob.controller.run;

import dev.claudejob.api.JobSpec;
import dev.claudejob.api.Lists;
import dev.claudejob.core.supervise.PodLayout;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A run's volumes, and which container sees each. */
final class PodVolumes {
    private static final String INPUT = "claudejob-input";
    private static final String STATE = "claudejob-state";
    private static final String CONTROL = "claudejob-control";
    private static final String OUTPUT = "claudejob-output";
    private static final String HOME = "claudejob-home";
    private static final String TMP = "claudejob-tmp";
    private static final String WORKSPACE = "claudejob-workspace";

    private PodVolumes() {}

    static List<Volume> volumes(JobSpec spec) {
        List<Volume> volumes = new ArrayList<>(own(spec));
        volumes.add(new VolumeBuilder()
                .withName(INPUT)
                .withNewDownwardAPI()
                .addNewItem()
                .withPath(PodLayout.PLAN_FILE)
                .withNewFieldRef("v1", annotation(Plans.PLAN_ANNOTATION))
                .endItem()
                .addNewItem()
                .withPath(PodLayout.PROMPT_FILE)
                .withNewFieldRef("v1", annotation(Plans.PROMPT_ANNOTATION))
                .endItem()
                .endDownwardAPI()
                .build());
        // In memory, because it holds the values to mask.
        volumes.add(new VolumeBuilder()
                .withName(STATE)
                .withNewEmptyDir()
                .withMedium("Memory")
                .endEmptyDir()
                .build());
        Stream.of(CONTROL, OUTPUT, HOME, TMP).map(PodVolumes::emptyDir).forEach(volumes::add);
        volumes.add(
                spec.claimName() == null
                        ? emptyDir(WORKSPACE)
                        : new VolumeBuilder()
                                .withName(WORKSPACE)
                                .withNewPersistentVolumeClaim(spec.claimName(), false)
                                .build());
        return volumes;
    }

    static List<VolumeMount> agentMounts(JobSpec spec) {
        List<VolumeMount> own = Lists.orEmpty(spec.podOptions().volumeMounts());
        Stream<VolumeMount> ours = Stream.of(
                        mount(CONTROL, PodLayout.CONTROL, true),
                        mount(OUTPUT, PodLayout.OUTPUT, false),
                        mount(HOME, PodLayout.HOME, false),
                        mount(TMP, "/tmp", false),
                        mount(WORKSPACE, PodLayout.WORKSPACE, false))
                .filter(mount ->
                        own.stream().noneMatch(other -> other.getMountPath().equals(mount.getMountPath())));
        return Stream.concat(ours, own.stream()).toList();
    }

    static List<VolumeMount> sidecarMounts(JobSpec spec) {
        Stream<VolumeMount> secrets = own(spec).stream()
                .filter(PodVolumes::holdsSecret)
                .map(volume -> mount(volume.getName(), PodLayout.SECRETS + "/" + volume.getName(), true));
        Stream<VolumeMount> ours = Stream.of(
                mount(INPUT, PodLayout.INPUT, true),
                mount(STATE, PodLayout.STATE, false),
                mount(CONTROL, PodLayout.CONTROL, false),
                mount(OUTPUT, PodLayout.OUTPUT, true));
        return Stream.concat(ours, secrets).toList();
    }

    private static boolean holdsSecret(Volume volume) {
        return volume.getSecret() != null
                || (volume.getProjected() != null
                        && volume.getProjected().getSources().stream().anyMatch(source -> source.getSecret() != null));
    }

    private static List<Volume> own(JobSpec spec) {
        return Lists.orEmpty(spec.podOptions().volumes());
    }

    private static String annotation(String name) {
        return "metadata.annotations['" + name + "']";
    }

    private static Volume emptyDir(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .endEmptyDir()
                .build();
    }

    private static VolumeMount mount(String name, String path, boolean readOnly) {
        return new VolumeMountBuilder()
                .withName(name)
                .withMountPath(path)
                .withReadOnly(readOnly)
                .build();
    }
}
