package dev.claudejob.api.job;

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
@ShortNames("cjob")
@JsonClassDescription("An unattended Claude Code job, run once or on a schedule, that must end by a deadline.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@ValidationRule(
        value = "size(self.metadata.name) <= 52",
        message = "metadata.name must be at most 52 characters, to leave room for the names of its runs")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".spec.schedule")
@AdditionalPrinterColumn(name = "Version", jsonPath = ".spec.version")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.lastRun.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(
        name = "Retries",
        jsonPath = ".status.lastRun.retry.count",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Deadline", jsonPath = ".status.lastRun.deadline")
@AdditionalPrinterColumn(name = "Next run", jsonPath = ".status.nextRunTime")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class ClaudeJob extends Resource<JobSpec, JobStatus> {
    public ClaudeJob() {
        super(JobSpec.class, JobStatus.class);
    }

    public JobStatus status() {
        return requireNonNullElse(getStatus(), JobStatus.NEW);
    }
}
