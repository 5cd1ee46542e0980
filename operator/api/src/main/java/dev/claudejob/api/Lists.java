package dev.claudejob.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** To the API server an absent list and an empty one mean the same. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }
}
