package dev.claudejob.cli.report;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.cli.Kube;
import dev.claudejob.cli.Namespace;
import dev.claudejob.cli.Output;
import java.util.concurrent.Callable;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description =
                "Prints a suite's pass rates with their confidence intervals, and the cases that differ between cells.")
public final class ReportCommand implements Callable<Integer> {
    enum Form {
        text,
        json,
        junit,
        markdown,
        html
    }

    @Parameters(paramLabel = "SUITE", description = "The suite.")
    String name = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "One of ${COMPLETION-CANDIDATES}. Default: text.")
    Form form = Form.text;

    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec command;

    @Mixin
    final Kube kube = new Kube();

    @Override
    public Integer call() throws XMLStreamException {
        Namespace namespace = kube.connect();
        ClaudeSuite suite = namespace.get(ClaudeSuite.class, name);
        requireNonNull(command)
                .commandLine()
                .getOut()
                .println(render(SuiteScores.of(suite, namespace.runsOf(suite)), form)
                        .stripTrailing());
        return 0;
    }

    static String render(SuiteScores scores, Form form) throws XMLStreamException {
        return switch (form) {
            case text -> Tables.text(scores);
            case json -> Output.pretty(scores);
            case junit -> JunitXml.render(scores);
            case markdown -> Tables.markdown(scores);
            case html -> HtmlPage.render(scores);
        };
    }
}
