package dev.claudejob.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.supervise.plan.PodLayout;
import dev.claudejob.core.supervise.plan.RunPlan;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;

/** The shell text of the launcher's steps. Users' text is always quoted. */
final class Shell {
    static final String RESULT_FILE = "result";

    private Shell() {}

    static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** Where the agent's container sees a file of the control volume. */
    static String inPod(String name) {
        return PodLayout.CONTROL + "/" + name;
    }

    /** As in a CI step, the first command that fails ends it. All of its output goes where the sidecar looks for last words. */
    static String usersCommand(String command) {
        return "exec sh -ec -- " + quote(command) + " >&2\n";
    }

    static String check(String command) {
        return "export CLAUDEJOB_RESULT_FILE=" + inPod(RESULT_FILE) + "\n" + usersCommand(command);
    }

    static String checkout(RunPlan.Git git, boolean resuming) throws IOException {
        return "url=%s ref=%s commit=%s home=%s keys=%s resuming=%s\n"
                        .formatted(
                                quote(git.url()),
                                quote(requireNonNullElse(git.ref(), "")),
                                quote(requireNonNullElse(git.commit(), "")),
                                PodLayout.HOME,
                                PodLayout.GIT_KEYS,
                                resuming ? "yes" : "")
                + script("checkout.sh");
    }

    static String listCommands(List<String> pluginFolders) throws IOException {
        return "set -- " + words(pluginFolders) + "\n" + script("commands.sh");
    }

    static String words(List<String> words) {
        return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
    }

    static String script(String name) throws IOException {
        try (InputStream script = requireNonNull(Shell.class.getResourceAsStream("/" + name))) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }
}
