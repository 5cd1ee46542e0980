package dev.claudejob.cli.report;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.cli.Screen;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A test suite for each cell, and a test case for each case and repeat. JUnit's failure and error mean what ours do. */
final class JunitXml {
    private JunitXml() {}

    static String render(SuiteScores scores) throws XMLStreamException {
        var text = new StringWriter();
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        xml.writeStartDocument("UTF-8", "1.0");
        open(
                xml,
                "testsuites",
                "name",
                scores.name(),
                "tests",
                scores.total(),
                "failures",
                scores.failed(),
                "errors",
                scores.errors());
        for (int index = 0; index < scores.cells().size(); index++) {
            SuiteScores.CellScore cell = scores.cells().get(index);
            open(
                    xml,
                    "testsuite",
                    "name",
                    cell.label(),
                    "tests",
                    scores.total() / scores.cells().size(),
                    "failures",
                    cell.failed(),
                    "errors",
                    cell.errors(),
                    "time",
                    cell.workedSeconds());
            for (SuiteScores.CaseScore one : scores.cases()) {
                List<SuiteScores.Repeat> repeats = one.cells().get(index).repeats();
                for (int repeat = 0; repeat < repeats.size(); repeat++) {
                    testCase(
                            xml,
                            scores.name() + " " + cell.label(),
                            one.name() + (repeats.size() == 1 ? "" : " #" + (repeat + 1)),
                            repeats.get(repeat));
                }
            }
            xml.writeEndElement();
        }
        xml.writeEndDocument();
        return text.toString();
    }

    private static void testCase(XMLStreamWriter xml, String group, String name, SuiteScores.Repeat repeat)
            throws XMLStreamException {
        open(xml, "testcase", "classname", group, "name", name, "time", repeat.workedSeconds());
        if (repeat.outcome() != SuiteScores.Outcome.passed) {
            String element = switch (repeat.outcome()) {
                case failed -> "failure";
                case error -> "error";
                default -> "skipped";
            };
            open(
                    xml,
                    element,
                    "type",
                    Objects.toString(repeat.reason(), "NoRun"),
                    "message",
                    requireNonNullElse(repeat.message(), "It has not started, or its run has been deleted."));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static void open(XMLStreamWriter xml, String element, Object... attributes) throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement(element);
        for (int i = 0; i < attributes.length; i += 2) {
            // XML has no way to write control characters or these two.
            xml.writeAttribute(
                    attributes[i].toString(),
                    Screen.oneLine(attributes[i + 1].toString()).replaceAll("[\\ufffe\\uffff]", "\ufffd"));
        }
    }
}
