package dev.claudejob.api.run;

import java.util.Comparator;

/** The order in which a job created its runs. Slots will not do: a catch-up can follow a requested run. */
public final class RunOrder {
    public static final Comparator<ClaudeRun> OLDEST_FIRST = Comparator.<ClaudeRun>comparingLong(
                    run -> run.getSpec().origin().number())
            .thenComparing(ClaudeRun::name);

    private RunOrder() {}
}
