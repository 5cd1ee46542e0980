package dev.claudejob.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.LeanJson;
import dev.claudejob.api.Names;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.ContentHash;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.controller.memory.MemoryCluster;
import dev.claudejob.controller.run.pod.Plans;
import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The caches hold no long prompt, so each run and pod must get it from the server. */
class LongPromptsTest {
    private static final String PROMPT = "p".repeat(198_000);
    private static final String SYSTEM = "s".repeat(19_000);
    private static final String FROM_CONFIG_MAP = "promptFrom: {configMapKeyRef: {name: prompts, key: task}}";

    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void everyKindIsCachedWithoutThemAndRunsWithThem() {
        cluster.applyPrompt(PROMPT);
        cluster.applyJob(
                "inline", "deadline: {after: 1h}, prompt: %s, appendSystemPrompt: %s".formatted(PROMPT, SYSTEM));
        cluster.applyJob(
                "mapped", "schedule: '* * * * *', %s, appendSystemPrompt: %s".formatted(FROM_CONFIG_MAP, SYSTEM));
        cluster.applySuite(
                "template: {version: 2.1.301, appendSystemPrompt: %s}, deadline: {after: 1h}, cases: [{name: a, prompt: %s}, {name: b, %s}]"
                        .formatted(SYSTEM, PROMPT, FROM_CONFIG_MAP));
        cluster.pass(70);

        assertThat(cluster.server.list(Pod.class))
                .hasSize(4)
                .allMatch(
                        pod -> PROMPT.equals(pod.getMetadata().getAnnotations().get(Names.PROMPT))
                                && SYSTEM.equals(Plans.read(pod).cli().appendSystemPrompt()));
        ClaudeJob inline = cluster.job("inline");
        assertThat(inline.status().contents().getFirst().hash())
                .isEqualTo(ContentHash.of(ValidJob.of(inline.getSpec()), PROMPT));
        Stream.of(ClaudeJob.class, ClaudeRun.class, ClaudeSuite.class, Pod.class)
                .forEach(kind -> cluster.server
                        .list(kind)
                        .forEach(resource -> assertThat(Fixtures.YAML
                                        .asJson(LeanJson.abridging().unmarshal(Fixtures.YAML.asJson(resource), kind))
                                        .contains("p".repeat(100)))
                                .isFalse()));
    }

    @Test
    void aPromptThatIsEditedInItsConfigMapRunsUnderItsOwnHash() {
        cluster.applyPrompt("one");
        cluster.runsEndAs(_ -> Reason.Completed);
        cluster.applyJob("job", "deadline: {after: 1h}, " + FROM_CONFIG_MAP);
        cluster.pass(20);
        cluster.applyPrompt("two");
        cluster.request(cluster.job("job"), "now");
        cluster.pass(600);

        assertThat(cluster.node.launched)
                .extracting(run -> run.getSpec().prompt())
                .containsExactly("one", "two");
    }
}
