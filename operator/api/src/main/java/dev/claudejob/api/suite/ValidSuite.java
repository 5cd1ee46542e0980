package dev.claudejob.api.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.api.Fields;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.Lists;
import dev.claudejob.api.Prompts;
import dev.claudejob.api.job.ContentHash;
import dev.claudejob.api.job.DeadlineSpec;
import dev.claudejob.api.job.JobSpec;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.schedule.Schedule;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A suite's spec with its text parsed, its prompts read and every case checked as a job would be.
 *
 * @param trials each identity once, case by case, so that all cells advance together
 * @param runCostUSD the most that one run may cost
 */
public record ValidSuite(
        SuiteSpec spec,
        ZoneId zone,
        @Nullable Schedule schedule,
        DeadlineRule deadline,
        @Nullable Duration expectedDuration,
        @Nullable Duration caseTimeout,
        List<Case> cases,
        List<Cell> cells,
        List<Trial> trials,
        @Nullable Double runCostUSD) {
    private static final int MAX_RUNS = 20_000;
    private static final Duration LEAST_GUESSED_TIMEOUT = Duration.ofMinutes(15);

    /** More would push each other out of the CLI cache. */
    private static final int VERSIONS_AT_ONCE = 4;

    private static final int DEFAULT_PARALLELISM = 10;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    public record Case(SuiteSpec.CaseSpec spec, String prompt, String key) {}

    public static ValidSuite of(SuiteSpec spec, Prompts prompts) {
        ZoneId zone = Fields.zone(spec.timeZone());
        Schedule schedule = Fields.schedule(spec.schedule(), zone);
        DeadlineRule deadline =
                requireNonNull(Fields.deadline(spec.deadline(), schedule, zone), "the CRD requires at or after");
        Duration expected = Fields.duration(
                "spec.deadline.expectedDuration", spec.deadline().expectedDuration(), GoDuration::parsePositive);
        List<Cell> cells = cells(spec);
        int repeats = requireNonNullElse(spec.repeats(), 1);
        if (spec.cases().size() * cells.size() * repeats > MAX_RUNS) {
            throw new InvalidSpecException(
                    "spec.cases",
                    "%d cases in %d cells, %d times each, are more than 20,000 runs; split the suite"
                            .formatted(spec.cases().size(), cells.size(), repeats));
        }
        ValidJob template = checkTemplate(spec, cells.getFirst());
        List<Case> cases = new ArrayList<>();
        for (SuiteSpec.CaseSpec one : spec.cases()) {
            String prompt = prompts.read("spec.cases[" + cases.size() + "]", one.prompt(), one.promptFrom());
            cases.add(new Case(
                    one,
                    prompt,
                    ContentHash.ofCase(work(spec, one, prompt, cells.getFirst(), spec.deadline()), prompt)
                            .substring(0, Trial.KEY_LENGTH)));
        }
        List<String> versions = cells.stream().map(Cell::version).distinct().toList();
        List<Trial> trials = IntStream.range(0, repeats)
                .boxed()
                .flatMap(repeat ->
                        cases.stream().flatMap(one -> cells.stream().map(cell -> new Trial(one.key, cell, repeat))))
                .distinct()
                .sorted(Comparator.comparingInt(
                        trial -> versions.indexOf(trial.cell().version()) / VERSIONS_AT_ONCE))
                .toList();
        return new ValidSuite(
                spec,
                zone,
                schedule,
                deadline,
                expected,
                Fields.duration("spec.caseTimeout", spec.caseTimeout(), GoDuration::parsePositive),
                List.copyOf(cases),
                cells,
                trials,
                template.limits().maxCostUSD());
    }

    public int repeats() {
        return requireNonNullElse(spec.repeats(), 1);
    }

    public List<String> keys() {
        return cases.stream().map(Case::key).toList();
    }

    public Case caseOf(Trial trial) {
        return cases.stream()
                .filter(one -> one.key.equals(trial.caseKey()))
                .findFirst()
                .orElseThrow();
    }

    /** The cost cap can allow fewer runs at once than the spec asks for. */
    public long parallelism() {
        long asked = requireNonNullElse(spec.parallelism(), DEFAULT_PARALLELISM);
        return spec.maxCostUSD() == null || runCostUSD == null
                ? asked
                : Math.clamp((long) (spec.maxCostUSD() / runCostUSD + 1e-9), 1, asked);
    }

    /** The time that one run has, in an execution from the slot to the deadline. */
    public Window window(Instant slot, Instant due) {
        Duration share = Times.elapsed(slot, due).dividedBy(3 * waves(trials.size()));
        return new Window(
                due, requireNonNullElse(expectedDuration, Duration.ofSeconds(Math.max(1, share.toSeconds()))));
    }

    public Duration caseTimeout(Window window) {
        Duration threefold = window.expectedDuration().multipliedBy(3);
        // A guess that shrinks with the deadline, or as the suite grows, must not turn into failures that stand for
        // good.
        return requireNonNullElse(
                caseTimeout,
                expectedDuration == null ? Collections.max(List.of(threefold, LEAST_GUESSED_TIMEOUT)) : threefold);
    }

    /** Why so many runs cannot be done in time even with no outage, if they cannot. */
    public Optional<String> misfit(long runs, Window window, Instant now) {
        Duration needed = window.expectedDuration().multipliedBy(waves(runs));
        return runs == 0 || !now.isAfter(window.deadline().minus(needed).plusSeconds(5))
                ? Optional.empty()
                : Optional.of(
                        "%d runs of %s, %d at a time, take %s, and %s remained until the deadline; raise parallelism, move the deadline or lower deadline.expectedDuration"
                                .formatted(
                                        runs,
                                        GoDuration.format(window.expectedDuration()),
                                        parallelism(),
                                        GoDuration.format(needed),
                                        GoDuration.format(Times.elapsed(now, window.deadline()))));
    }

    /** The trial as the one-off job that it amounts to. */
    public JobSpec work(Trial trial, Window window) {
        Case one = caseOf(trial);
        return work(
                spec,
                one.spec,
                one.prompt,
                trial.cell(),
                new DeadlineSpec(
                        window.deadline().toString(), null, null, GoDuration.format(window.expectedDuration()), null));
    }

    public long waves(long runs) {
        return Math.ceilDiv(runs, parallelism());
    }

    private static List<Cell> cells(SuiteSpec spec) {
        SuiteSpec.Matrix matrix = requireNonNullElse(spec.matrix(), new SuiteSpec.Matrix(null, null));
        List<String> versions = requireNonNullElse(
                matrix.versions(), List.of(spec.template().path("version").asText()));
        return versions.stream()
                .map(version -> InvalidSpecException.parse("spec.matrix.versions", version, CliVersion::parse)
                        .toString())
                .flatMap(version -> matrix.models() == null
                        ? Stream.of(
                                new Cell(version, spec.template().path("model").textValue()))
                        : matrix.models().stream().map(model -> new Cell(version, model)))
                .distinct()
                .toList();
    }

    private static ValidJob checkTemplate(SuiteSpec spec, Cell cell) {
        try {
            return ValidJob.of(
                    work(spec, new SuiteSpec.CaseSpec("", null, null, null, null), "", cell, spec.deadline()));
        } catch (InvalidSpecException e) {
            throw e.under("spec.template");
        } catch (IllegalArgumentException e) {
            throw new InvalidSpecException("spec.template", "holds a number that is out of range; use a smaller value");
        }
    }

    private static JobSpec work(
            SuiteSpec spec, SuiteSpec.CaseSpec one, String prompt, Cell cell, DeadlineSpec deadline) {
        ObjectNode job = spec.template()
                .deepCopy()
                .put("prompt", prompt)
                .put("version", cell.version())
                .put("model", cell.model())
                .put("concurrencyPolicy", "Allow");
        job.set("deadline", JSON.convertValue(deadline, JsonNode.class));
        if (one.check() != null) {
            job.put("check", one.check());
        }
        for (EnvVar variable : Lists.orEmpty(one.env())) {
            job.withArrayProperty("env")
                    .removeIf(shared -> shared.path("name").asText().equals(variable.getName()))
                    .add(JSON.convertValue(variable, JsonNode.class));
        }
        return JSON.convertValue(job, JobSpec.class);
    }
}
