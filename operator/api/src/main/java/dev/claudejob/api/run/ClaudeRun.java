package dev.claudejob.api.run;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.claudejob.api.Names;
import dev.claudejob.api.Resource;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Objects;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames("crun")
@JsonClassDescription("One run of a ClaudeJob or a ClaudeSuite, with a frozen copy of its spec and absolute times.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@ValidationRule(
        value = "size(self.metadata.name) <= 63",
        message = "metadata.name must be at most 63 characters, to fit in a label")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(
        name = "Retries",
        jsonPath = ".status.retry.count",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Cost", jsonPath = ".status.costUSD", type = AdditionalPrinterColumn.Type.NUMBER)
@AdditionalPrinterColumn(name = "Deadline", jsonPath = ".spec.deadline")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Case", jsonPath = ".spec.origin.suite.caseName", priority = 1)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public final class ClaudeRun extends Resource<RunSpec, RunStatus> {
    public ClaudeRun() {
        super(RunSpec.class, RunStatus.class);
    }

    public RunStatus status() {
        return hasStoredStatus() ? getStatus() : RunStatus.unseen(name());
    }

    /** Whether the operator has written a status. Until then the CRD's default stands in, for Flux. */
    public boolean hasStoredStatus() {
        return getStatus() != null && !Objects.equals(getStatus().observedGeneration(), -1L);
    }

    public boolean finished() {
        return status().phase().finished();
    }
}
