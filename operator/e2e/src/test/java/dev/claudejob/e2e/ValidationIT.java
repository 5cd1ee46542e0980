package dev.claudejob.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.job.JobStatus;
import io.fabric8.kubernetes.api.model.Condition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ValidationIT {
    @AutoClose
    final Space space = new Space();

    @Test
    void kubectlApplyRefusesWhatCelCanAndNamesTheFieldAndTheFix() {
        """
        {schedule: "0 5 * *"}                                    | spec.schedule | five fields
        {schedule: "0 0 5 * * *"}                                | spec.schedule | five fields
        {timeZone: Mars/Olympus}                                 | spec.timeZone | IANA name
        {deadline: {after: 90}}                                  | spec.deadline.after | unit of s, m or h
        {deadline: {after: "90"}}                                | spec.deadline.after | unit of s, m or h
        {limits: {idleTimeout: 1d}}                              | spec.limits.idleTimeout | unit of s, m or h
        {deadline: {at: "25:00"}}                                | spec.deadline.at | HH:MM
        {deadline: {at: "08:00", after: 1h}}                     | spec.deadline | only one
        {deadline: null}                                         | spec.deadline | needs deadline.at, .after or .before
        {deadline: null, schedule: "@daily", concurrencyPolicy: Allow} | spec.deadline | need deadline.at
        {deadline: {at: "2030-01-01T00:00:00Z"}, schedule: "@daily"}   | spec.deadline.at | write HH:MM
        {version: latest}                                        | spec.version | exact version such as
        {version: 2.1.198}                                       | spec.version | 2.1.199 or later
        {prompt: " "}                                            | spec.prompt | blank
        {prompt: null}                                           | spec | exactly one of prompt and promptFrom
        {env: [{name: CLAUDE_CODE_MAX_RETRIES, value: "3"}]}     | spec.env | retry.maxOverloadWait
        {pod: {runAsUser: 0}}                                    | spec.pod.runAsUser | not be root
        {pod: {volumes: [{name: v, hostPath: {path: /}}]}}       | spec.pod.volumes | use a persistentVolumeClaim
        {pod: {resources: {limits: {memory: 2GB}}}}              | spec.pod.resources.limits[memory] | such as 2Gi
        {historyLimit: 99999999999}                              | spec.historyLimit | less than or equal to 1000
        """.lines().map(line -> line.split(" *\\| ", -1)).forEach(row -> {
            Cluster.Output output = space.job().with(row[0]).tryApply();
            assertThat(output.code()).as(row[0]).isNotZero();
            assertThat(output.text()).contains(row[1] + ":", row[2]);
        });
        assertThat(space.job().set("prompt", "é".repeat(100_001)).tryApply().text())
                .contains("spec.prompt", "200,000 bytes");
    }

    @Test
    void theRestStallsThatJobAlone() {
        """
        {schedule: "61 5 * * *"}                                 | spec.schedule: "61" is not a valid minute; use 0-59
        {schedule: "0 0 30 2 *"}                                 | spec.schedule: "0 0 30 2 *" never fires
        {timeZone: "+09:00"}                                     | spec.timeZone: "+09:00" is not a time zone
        {deadline: {after: 99999999999999999999h}}               | spec.deadline.after: "99999999999999999999h" is too long
        {deadline: {at: "2030-13-01T00:00:00Z"}}                 | spec.deadline.at
        {pod: {volumes: [{name: v, secret: {secretName: s, defaultMode: 99999999999}}]}} | spec.pod.volumes[0].secret.defaultMode
        {prompt: null, promptFrom: {configMapKeyRef: {name: absent, key: k}}} | no ConfigMap absent
        """.lines().map(line -> line.split(" *\\| ", -1)).forEach(row -> {
            Job job = space.job("bad").with(row[0]).apply();
            JobStatus status = job.awaitStatus(_ -> true);
            Condition stalled = Job.condition(status, "Stalled");
            assertThat(stalled.getStatus() + "/" + stalled.getReason())
                    .as(row[0])
                    .isEqualTo("True/InvalidSpec");
            assertThat(stalled.getMessage()).contains(row[1]);
            assertThat(status.runCount()).isZero();
        });
        space.job("good").start().succeeds();
    }

    @Test
    void everyFieldIsExplained() {
        assertThat(Cluster.run("kubectl", "explain", "cjob.spec.deadline"))
                .contains("expectedDuration", "slack")
                .doesNotContain("<no description>");
    }
}
