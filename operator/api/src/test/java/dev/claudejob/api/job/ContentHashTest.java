package dev.claudejob.api.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContentHashTest {
    private static final String BASE = "prompt: p\ndeadline: {after: 1h}\n";
    private static final String FULL = BASE + """
            version: 2.1.301
            model: opus
            fallbackModel: sonnet
            appendSystemPrompt: Be brief.
            permissionMode: manual
            allowedTools: [Read, Bash]
            disallowedTools: [WebFetch]
            env: [{name: A, value: b}, {name: C, valueFrom: {secretKeyRef: {name: d, key: e}}}]
            workspace: {claimName: work, trustSettings: true}
            """;

    /** If this fails, an upgrade would run every finished one-off job again. */
    @Test
    void storedHashesNeverChange() {
        assertThat(List.of(hash(BASE + "version: 2.1.301"), hash(FULL)))
                .containsExactly("497fe59fe5de5631", "6e1d99ff77473dd3");
    }

    @Test
    void norDoThoseOfTheFieldsAddedSince() {
        assertThat(hash(BASE + """
        version: 2.1.301
        workspace: {git: {url: "git@host:a", ref: main, secretName: any}, setup: make}
        check: make test
        mcpServers: {b: {command: c, args: [d]}}
        outputSchema: {type: object}
        extraArgs: [--effort=high]
        """)).isEqualTo("ac0c45b075097cac");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "permissionMode: acceptEdits",
                "allowedTools: []",
                "env: []",
                "workspace: {trustSettings: false}",
                "pod: {image: other}",
                "limits: {maxTurns: 3}",
                "credentialsSecret: other",
                "mcpServers: {}",
                "extraArgs: []",
                "transcript: {log: true}",
                "needs: [other]"
            })
    void spellingOutADefaultOrEditingAnythingButTheWorkChangesNothing(String edit) {
        assertThat(hash(BASE + "version: v2.1.301\n" + edit)).isEqualTo(hash(BASE + "version: 2.1.301"));
    }

    @ParameterizedTest
    @CsvSource({
        "prompt: p, prompt: q",
        "2.1.301, 2.1.358",
        "opus, haiku",
        "Read, Edit",
        "WebFetch, WebSearch",
        "value: b, value: c",
        "manual, plan",
        "claimName: work, claimName: other"
    })
    void editingTheWorkChangesIt(String from, String to) {
        assertThat(hash(FULL.replace(from, to))).isNotEqualTo(hash(FULL));
    }

    private static String hash(String yaml) {
        JobSpec spec = new KubernetesSerialization().unmarshal(yaml, JobSpec.class);
        return ContentHash.of(ValidJob.of(spec), spec.prompt());
    }
}
