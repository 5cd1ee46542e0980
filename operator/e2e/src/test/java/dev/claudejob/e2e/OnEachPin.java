package dev.claudejob.e2e;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a test on the newest release, on one without wait caps, and on the oldest. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@ValueSource(strings = {"2.1.358", "2.1.292", "2.1.199"})
@interface OnEachPin {}
