package dev.claudejob.sidecar;

import dev.claudejob.core.supervise.plan.PodLayout;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.sidecar.pod.Volumes;
import java.io.IOException;
import java.nio.file.Files;

/** What the pod was given. Annotations can change under a running pod, so a restart uses the first copy. */
record Inputs(RunPlan plan, String prompt) {
    static Inputs load(Volumes volumes) throws IOException {
        return new Inputs(RunPlan.parse(first(volumes, PodLayout.PLAN_FILE)), first(volumes, PodLayout.PROMPT_FILE));
    }

    private static String first(Volumes volumes, String name) throws IOException {
        if (!Files.exists(volumes.state(name))) {
            Volumes.writeAtomically(volumes.state(name), Files.readString(volumes.input(name)));
        }
        return Files.readString(volumes.state(name));
    }
}
