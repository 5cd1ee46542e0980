package dev.claudejob.e2e;

import static dev.claudejob.e2e.Cluster.CLIENT;
import static dev.claudejob.e2e.Scripts.DONE;
import static dev.claudejob.e2e.Scripts.atTurn;
import static dev.claudejob.e2e.Scripts.bash;
import static dev.claudejob.e2e.Scripts.broken;
import static dev.claudejob.e2e.Scripts.http;
import static dev.claudejob.e2e.Scripts.noCredit;
import static dev.claudejob.e2e.Scripts.seconds;
import static dev.claudejob.e2e.Scripts.usageLimit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.Json;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.e2e.Script.Fault;
import dev.claudejob.e2e.Script.Kind;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Puts the operator and two plain batch Jobs through the same outages, in real time on the real CLI. */
@Isolated
class OutagesBench {
    private static final Duration DEADLINE = Duration.ofMinutes(7);
    private static final Duration EXPECTED = Duration.ofMinutes(2);
    private static final Duration SLACK = DEADLINE.minus(EXPECTED);
    private static final Duration PROMPTLY = Duration.ofSeconds(60);
    private static final List<Script.Turn> WORK = List.of(bash("sleep 2"), bash("sleep 2"), bash("sleep 2"), DONE);

    private enum Hope {
        CLEARS,
        NONE_FROM_THE_START,
        NONE_ONCE_SLACK_ENDS
    }

    private record Outage(String name, String version, Reason cause, Hope hope, List<Fault> faults) {
        Outage(String name, String version, Reason cause, Hope hope, Fault... faults) {
            this(name, version, cause, hope, List.of(faults));
        }
    }

    private static final List<Outage> OUTAGES = List.of(
            new Outage("529, 20 s", "2.1.358", Reason.Overloaded, Hope.CLEARS, seconds(20, http(529))),
            new Outage(
                    "529, mid-run, 270 s",
                    "2.1.358",
                    Reason.Overloaded,
                    Hope.CLEARS,
                    atTurn(2, seconds(270, http(529)))),
            new Outage("529, three times 70 s", "2.1.358", Reason.Overloaded, Hope.CLEARS, recurring(70, 529)),
            new Outage("529, endless", "2.1.358", Reason.Overloaded, Hope.NONE_ONCE_SLACK_ENDS, http(529)),
            new Outage(
                    "529, 200 s, then endless",
                    "2.1.358",
                    Reason.Overloaded,
                    Hope.NONE_ONCE_SLACK_ENDS,
                    seconds(200, http(529)),
                    atTurn(2, http(529))),
            new Outage("500, 20 s", "2.1.358", Reason.ServerError, Hope.CLEARS, seconds(20, http(500))),
            new Outage(
                    "500, mid-run, 270 s",
                    "2.1.358",
                    Reason.ServerError,
                    Hope.CLEARS,
                    atTurn(2, seconds(270, http(500)))),
            new Outage("500, three times 70 s", "2.1.358", Reason.ServerError, Hope.CLEARS, recurring(70, 500)),
            new Outage("500, endless", "2.1.358", Reason.ServerError, Hope.NONE_ONCE_SLACK_ENDS, atTurn(1, http(500))),
            new Outage(
                    "usage limit, 2 min",
                    "2.1.358",
                    Reason.UsageLimit,
                    Hope.CLEARS,
                    atTurn(1, usageLimit(Duration.ofMinutes(2)))),
            new Outage(
                    "usage limit, twice 2 min",
                    "2.1.358",
                    Reason.UsageLimit,
                    Hope.CLEARS,
                    usageLimit(Duration.ofMinutes(2)),
                    atTurn(2, usageLimit(Duration.ofMinutes(2)))),
            new Outage(
                    "usage limit, 2 min, then 295 s",
                    "2.1.358",
                    Reason.UsageLimit,
                    Hope.NONE_FROM_THE_START,
                    usageLimit(Duration.ofMinutes(2)),
                    atTurn(2, usageLimit(Duration.ofSeconds(295)))),
            new Outage(
                    "usage limit, weekly",
                    "2.1.358",
                    Reason.UsageLimit,
                    Hope.NONE_FROM_THE_START,
                    atTurn(1, usageLimit(Duration.ofDays(3)))),
            new Outage(
                    "replies drop, 30 s",
                    "2.1.358",
                    Reason.NetworkError,
                    Hope.CLEARS,
                    atTurn(2, seconds(30, broken(Kind.DROP_AFTER_BLOCK)))),
            new Outage(
                    "replies end in errors, 30 s",
                    "2.1.358",
                    Reason.Overloaded,
                    Hope.CLEARS,
                    atTurn(2, seconds(30, broken(Kind.ERROR_MID_BLOCK)))),
            new Outage(
                    "revoked key",
                    "2.1.358",
                    Reason.AuthenticationFailed,
                    Hope.NONE_FROM_THE_START,
                    atTurn(2, http(401))),
            new Outage("no credit", "2.1.358", Reason.SpendLimit, Hope.NONE_FROM_THE_START, atTurn(2, noCredit())),
            new Outage(
                    "529, mid-run, 270 s",
                    "2.1.292",
                    Reason.Overloaded,
                    Hope.CLEARS,
                    atTurn(2, seconds(270, http(529)))),
            new Outage("529, endless", "2.1.292", Reason.Overloaded, Hope.NONE_ONCE_SLACK_ENDS, atTurn(1, http(529))),
            new Outage(
                    "usage limit, weekly",
                    "2.1.292",
                    Reason.UsageLimit,
                    Hope.NONE_FROM_THE_START,
                    atTurn(1, usageLimit(Duration.ofDays(3)))));

    /** @param status all that the resource's status says */
    private record Ending(Instant start, Instant end, boolean succeeded, String status) {}

    private record Entry(Outage outage, String contender, String marker, Supplier<Optional<Ending>> ending) {}

    /** @param held null if the outage was never hopeless */
    private record Score(boolean delivered, long repeats, Long held, boolean named) {
        boolean right() {
            return repeats == 0 && (held == null ? delivered : held <= PROMPTLY.toSeconds());
        }
    }

    @AutoClose
    final Space space = new Space("privileged");

    @Test
    void outages() {
        Map<String, String> fixed = Budget.derive(
                        new Window(Instant.EPOCH.plus(DEADLINE), EXPECTED), Duration.ZERO, Instant.EPOCH)
                .variables();
        List<Entry> entries = new ArrayList<>();
        for (Outage outage : OUTAGES) {
            entries.add(claudeJob(outage, "ours" + entries.size()));
            entries.add(batchJob(outage, "fixed" + entries.size(), "Job, best fixed variables", fixed, 0));
            entries.add(batchJob(outage, "plain" + entries.size(), "Job, defaults", Map.of(), 6));
            // Two cores would otherwise spend the slack on starting sixty pods.
            Cluster.sleep(Duration.ofSeconds(4));
        }
        Cluster.sleep(DEADLINE.minusMinutes(1));

        Map<String, List<Score>> scores = new LinkedHashMap<>();
        System.out.println(
                "| Outage | CLI | Contender | Delivered | Tool calls repeated | Held, s | Cause in status |\n|---|---|---|---|---|---|---|");
        for (Entry entry : entries) {
            Cluster.await(entry.marker, () -> entry.ending.get().isPresent());
            Score score = score(entry);
            scores.computeIfAbsent(entry.contender, _ -> new ArrayList<>()).add(score);
            System.out.printf(
                    "| %s | %s | %s | %s | %d | %s | %s |%n",
                    entry.outage.name,
                    entry.outage.version,
                    entry.contender,
                    score.delivered ? "yes" : "no",
                    score.repeats,
                    score.held == null ? "" : score.held,
                    score.named ? "yes" : "no");
        }
        System.out.println(
                "\n| Contender | Right | Delivered | Tool calls repeated | Longest hold, s | Causes named |\n|---|---|---|---|---|---|");
        scores.forEach((contender, all) -> System.out.printf(
                "| %s | %d of %d | %d of %d | %d | %d | %d |%n",
                contender,
                all.stream().filter(Score::right).count(),
                all.size(),
                all.stream().filter(Score::delivered).count(),
                all.stream().filter(score -> score.held == null).count(),
                all.stream().mapToLong(Score::repeats).sum(),
                all.stream()
                        .filter(score -> score.held != null)
                        .mapToLong(Score::held)
                        .max()
                        .orElseThrow(),
                all.stream().filter(Score::named).count()));
        assertThat(scores.get("ClaudeJob")).allMatch(score -> score.right() && score.named);
    }

    private static Score score(Entry entry) {
        Ending ending = entry.ending.get().orElseThrow();
        Conversation.Log log = Cluster.log(entry.marker);
        int lastFault = entry.outage.faults.size() - 1;
        // A contender that gave up before it met the last fault held nothing.
        Instant metLastFault = log.calls().stream()
                .filter(call -> call.fault() == lastFault)
                .map(Conversation.Call::at)
                .findFirst()
                .orElse(ending.end);
        Long held = switch (entry.outage.hope) {
            case CLEARS -> null;
            case NONE_FROM_THE_START -> Times.elapsed(metLastFault, ending.end).toSeconds();
            case NONE_ONCE_SLACK_ENDS ->
                Times.elapsed(ending.start.plus(SLACK), ending.end).toSeconds();
        };
        return new Score(
                ending.succeeded && !ending.end.isAfter(ending.start.plus(DEADLINE)),
                Scripts.repeatedToolCalls(log),
                held,
                ending.status.contains(entry.outage.cause.name()));
    }

    private Entry claudeJob(Outage outage, String name) {
        Job job = space.job(name)
                .set("version", outage.version)
                .set(
                        "deadline",
                        Map.of("after", GoDuration.format(DEADLINE), "expectedDuration", GoDuration.format(EXPECTED)))
                .turns(WORK.toArray(Script.Turn[]::new))
                .faults(outage.faults.toArray(Fault[]::new))
                .start();
        return new Entry(
                outage,
                "ClaudeJob",
                job.marker,
                () -> Optional.ofNullable(job.status().lastRun())
                        .filter(run -> run.phase().finished())
                        .map(run -> new Ending(
                                run.scheduledTime(),
                                run.completionTime(),
                                run.phase() == Phase.Succeeded,
                                String.valueOf(
                                        run.phase() == Phase.Succeeded
                                                ? run.retry().cause()
                                                : run.reason()))));
    }

    private Entry batchJob(
            Outage outage, String name, String contender, Map<String, String> variables, int backoffLimit) {
        String marker = space.job(name)
                .turns(WORK.toArray(Script.Turn[]::new))
                .faults(outage.faults.toArray(Fault[]::new))
                .script()
                .marker;
        Map<String, String> env = new HashMap<>(variables);
        env.putAll(Map.of("HOME", "/tmp", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"));
        CLIENT.resource("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: %s, namespace: %s}
                spec:
                  backoffLimit: %d
                  activeDeadlineSeconds: %d
                  template:
                    spec:
                      restartPolicy: Never
                      volumes: [{name: cli, hostPath: {path: "%s"}}]
                      containers:
                        - name: claude
                          image: "%s"
                          workingDir: /tmp
                          command: [sh, -c, 'exec /cli/*/claude -p "Do the task %s" --allowedTools Bash']
                          envFrom: [{secretRef: {name: anthropic}}]
                          env: %s
                          volumeMounts: [{name: cli, mountPath: /cli, readOnly: true}]
                """.formatted(
                        name,
                        space.name,
                        backoffLimit,
                        DEADLINE.toSeconds(),
                        Cluster.CLI_BUILDS.resolve(outage.version),
                        Cluster.image("agent"),
                        marker,
                        Json.write(env.entrySet().stream()
                                .map(variable -> Map.of("name", variable.getKey(), "value", variable.getValue()))
                                .toList())))
                .create();
        return new Entry(outage, contender, marker, () -> {
            var job = CLIENT.batch()
                    .v1()
                    .jobs()
                    .inNamespace(space.name)
                    .withName(name)
                    .get();
            Optional<JobCondition> end = job.getStatus().getConditions().stream()
                    .filter(condition -> Set.of("Complete", "Failed").contains(condition.getType()))
                    .findFirst();
            return end.map(condition -> new Ending(
                    Instant.parse(job.getMetadata().getCreationTimestamp()),
                    Instant.parse(condition.getLastTransitionTime()),
                    condition.getType().equals("Complete"),
                    Json.write(job.getStatus())));
        });
    }

    private static Fault[] recurring(int seconds, int status) {
        return IntStream.range(0, 3)
                .mapToObj(turn -> atTurn(turn, seconds(seconds, http(status))))
                .toArray(Fault[]::new);
    }
}
