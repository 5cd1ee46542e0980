package dev.claudejob.core.supervise.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;

/** Whom a run works for. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({@JsonSubTypes.Type(Purpose.Job.class), @JsonSubTypes.Type(Purpose.SuiteCase.class)})
public sealed interface Purpose {
    record Job() implements Purpose {}

    /** @param timeout the working time after which the case fails */
    record SuiteCase(Duration timeout) implements Purpose {}
}
