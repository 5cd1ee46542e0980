package dev.claudejob.api.suite;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.claudejob.api.Names;
import dev.claudejob.api.Resource;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames("csuite")
@JsonClassDescription("Eval cases run on a matrix of CLI versions and models, with scores that outages cannot distort.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@ValidationRule(
        value = "size(self.metadata.name) <= 48",
        message = "metadata.name must be at most 48 characters, to leave room for the names of its runs")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Passed", jsonPath = ".status.passed", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Failed", jsonPath = ".status.failed", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Errors", jsonPath = ".status.errors", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Total", jsonPath = ".status.total", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Cost", jsonPath = ".status.costUSD", type = AdditionalPrinterColumn.Type.NUMBER)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public final class ClaudeSuite extends Resource<SuiteSpec, SuiteStatus> {
    public ClaudeSuite() {
        super(SuiteSpec.class, SuiteStatus.class);
    }

    public SuiteStatus status() {
        return requireNonNullElse(getStatus(), SuiteStatus.NEW);
    }
}
