package dev.claudejob.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;

/** Runs several commands in one JVM, one for each argument, so that the build can cache the classes of them all. */
public final class Warmup {
    private Warmup() {}

    public static void main(String[] commands) {
        var out = new PrintWriter(System.out, true, UTF_8);
        for (String command : commands) {
            Main.execute(out, out, command.split(" ", -1));
        }
        System.exit(0);
    }
}
