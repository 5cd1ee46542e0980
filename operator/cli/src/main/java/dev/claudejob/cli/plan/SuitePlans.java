package dev.claudejob.cli.plan;

import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.cli.Screen;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.GoDuration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Says how large a suite is, and whether it fits its deadline and its cap. */
final class SuitePlans {
    private SuitePlans() {}

    static Plan of(Manifests.Manifest manifest, ValidSuite suite, Instant now, int count) {
        List<Instant> starts =
                Plan.slotsAfter(suite.schedule(), now).limit(count).toList();
        Window window = window(suite, starts.getFirst());
        int runs = suite.trials().size();
        List<String> explanation = new ArrayList<>(List.of(
                "%d cases on %d cells, %d each, are %d runs. At %d at a time they take %s."
                        .formatted(
                                suite.cases().size(),
                                suite.cells().size(),
                                suite.repeats(),
                                runs,
                                suite.parallelism(),
                                GoDuration.format(window.expectedDuration().multipliedBy(suite.waves(runs)))),
                "WORK and SLACK are those of the first run. A case fails after %s of work."
                        .formatted(GoDuration.format(suite.caseTimeout(window)))));
        if (suite.runCostUSD() != null) {
            explanation.add("If every run reached its limit they would cost %s%s."
                    .formatted(
                            Screen.cost(suite.runCostUSD() * runs),
                            suite.spec().maxCostUSD() == null
                                    ? ""
                                    : "; maxCostUSD is "
                                            + Screen.cost(suite.spec().maxCostUSD())));
        }
        List<String> warnings = suite
                .misfit(runs, window, starts.getFirst())
                .map(why -> "The suite would be skipped as NotEnoughTime: " + why + ".")
                .stream()
                .toList();
        return Plan.of(
                manifest,
                List.of(),
                warnings,
                suite.zone(),
                starts.stream()
                        .map(start -> Plan.Slot.of(start, window(suite, start).deadline(), window(suite, start)))
                        .toList(),
                explanation);
    }

    private static Window window(ValidSuite suite, Instant start) {
        return suite.window(start, suite.deadline().deadlineFor(start));
    }
}
