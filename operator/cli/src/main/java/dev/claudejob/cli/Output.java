package dev.claudejob.cli;

import static java.util.Objects.requireNonNull;

import dev.claudejob.core.Json;
import java.io.PrintWriter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where a command prints, and whether in JSON. */
public final class Output {
    enum Form {
        text,
        json
    }

    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    CommandLine.Model.@Nullable CommandSpec command;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default) or json.")
    Form form = Form.text;

    public boolean json() {
        return form == Form.json;
    }

    public PrintWriter out() {
        return requireNonNull(command).commandLine().getOut();
    }

    public PrintWriter err() {
        return requireNonNull(command).commandLine().getErr();
    }

    public void print(Object value, Supplier<String> text) {
        out().println(json() ? pretty(value) : text.get().stripTrailing());
    }

    public static String pretty(Object value) {
        return Json.MAPPER.valueToTree(value).toPrettyString();
    }
}
