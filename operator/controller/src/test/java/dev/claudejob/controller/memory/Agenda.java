package dev.claudejob.controller.memory;

import dev.claudejob.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Simulated time, and what is due in it. */
public final class Agenda implements InstantSource {
    private record Task(Instant at, long order, Runnable work) {}

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparing(Task::at).thenComparingLong(Task::order));
    private Instant now;
    private long count;

    Agenda(Instant start) {
        now = start;
    }

    @Override
    public Instant instant() {
        return now;
    }

    public void at(Instant time, Runnable work) {
        tasks.add(new Task(Times.later(now, time), count++, work));
    }

    public void after(Duration delay, Runnable work) {
        at(now.plus(delay), work);
    }

    void runUntil(Instant end) {
        while (!tasks.isEmpty() && !tasks.peek().at.isAfter(end)) {
            Task task = tasks.remove();
            now = task.at;
            task.work.run();
        }
        now = Times.later(now, end);
    }
}
