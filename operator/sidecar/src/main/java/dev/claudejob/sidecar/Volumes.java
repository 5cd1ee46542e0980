package dev.claudejob.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.claudejob.core.supervise.plan.PodLayout;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Where the sidecar finds the pod's volumes. */
record Volumes(Path root) {
    Path input(String name) {
        return at(PodLayout.INPUT).resolve(name);
    }

    Path state(String name) {
        return at(PodLayout.STATE).resolve(name);
    }

    Path control(String name) {
        return at(PodLayout.CONTROL).resolve(name);
    }

    Path output(String name) {
        return at(PodLayout.OUTPUT).resolve(name);
    }

    Path transcript(String name) {
        return at(PodLayout.TRANSCRIPTS).resolve(name);
    }

    Path secrets() {
        return at(PodLayout.SECRETS);
    }

    Path agentsVariables() {
        return at(PodLayout.VARIABLES).resolve("all");
    }

    Path terminationMessage() {
        return at("/dev/termination-log");
    }

    /** The state is in memory, so a node that reboots brings the pod back with its steps and no record of them. */
    boolean lostState() {
        return Files.exists(control("1.sh")) && !Files.exists(state(PodLayout.PLAN_FILE));
    }

    /** A reader, or the sidecar after a kill, sees the whole file or none of it. */
    static void writeAtomically(Path file, String text) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        Files.write(draft, text.getBytes(UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Opens a file of the agent's, which it may have replaced with a link to one of ours, or with a pipe. */
    static Optional<FileChannel> openUntrusted(Path file) {
        try {
            return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    ? Optional.of(FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS))
                    : Optional.empty();
        } catch (IOException removedOrForbidden) {
            return Optional.empty();
        }
    }

    private Path at(String pathInPod) {
        return root.resolve(pathInPod.substring(1));
    }
}
