package dev.claudejob.api.suite;

import dev.claudejob.api.run.ClaudeRun;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives each case the key under which its results are kept.
 *
 * <p>A key of the content alone lets a case be renamed without running again. But the work is given the name, and cases
 * with the same content can differ in nothing else. So only one case ever has a content's key, and the rest get keys
 * that include their names. A case keeps the kind of key that it has results under.
 */
public final class CaseKeys {
    private final List<String> stored;
    private final Set<String> used;
    private final Map<String, String> namesByKey = new HashMap<>();

    /** @param stored the keys of the latest execution */
    private CaseKeys(List<String> stored, List<ClaudeRun> runs) {
        this.stored = stored;
        runs.stream()
                .flatMap(run -> Stream.ofNullable(run.getSpec().origin().suite()))
                .forEach(origin -> namesByKey.put(origin.caseKey(), origin.caseName()));
        used = new HashSet<>(stored);
        used.addAll(namesByKey.keySet());
    }

    public static List<String> assign(List<ValidSuite.Case> cases, List<String> stored, List<ClaudeRun> runs) {
        var keys = new CaseKeys(stored, runs);
        Set<ValidSuite.Case> holders =
                cases.stream().collect(Collectors.groupingBy(ValidSuite.Case::contentKey)).values().stream()
                        .flatMap(alike -> keys.holderOfTheContentKey(alike).stream())
                        .collect(Collectors.toSet());
        return cases.stream()
                .map(one -> holders.contains(one) ? one.contentKey() : one.namedKey())
                .toList();
    }

    private Optional<ValidSuite.Case> holderOfTheContentKey(List<ValidSuite.Case> alike) {
        String key = alike.getFirst().contentKey();
        List<ValidSuite.Case> candidates =
                alike.stream().filter(one -> !used.contains(one.namedKey())).toList();
        String ranAs = namesByKey.get(key);
        Optional<ValidSuite.Case> first = candidates.stream().findFirst();
        return candidates.stream()
                .filter(one -> one.name().equals(ranAs))
                .findFirst()
                .or(() -> first.filter(one -> alike.size() == 1 && !one.readsItsName()))
                // Its runs are gone, so only status can tell that the same cases have the key as before.
                .or(() -> first.filter(_ -> ranAs == null && Collections.frequency(stored, key) == candidates.size()));
    }
}
