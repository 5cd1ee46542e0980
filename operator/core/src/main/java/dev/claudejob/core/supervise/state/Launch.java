package dev.claudejob.core.supervise.state;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Answer;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One process of the CLI, and what its stream has said so far. */
public record Launch(
        LaunchOrder order,
        Activity activity,
        Exchange exchange,
        Requests requests,
        @Nullable Result result,
        @Nullable Stop stop) {
    /**
     * @param workingSince when the present try or tool began; in the future during a sleep
     * @param quietSince the last line or the end of the last announced sleep, whichever is later
     */
    public record Activity(
            boolean initialised,
            Instant workingSince,
            Instant quietSince,
            int backgroundTasks,
            int openTools,
            Sleeps sleeps) {
        public Activity heard(Instant at) {
            return new Activity(
                    initialised, workingSince, Times.later(quietSince, at), backgroundTasks, openTools, sleeps);
        }

        public Activity begun() {
            return new Activity(true, workingSince, quietSince, backgroundTasks, openTools, sleeps);
        }

        /** Neither work nor silence is counted before then. */
        public Activity resumingAt(Instant time) {
            return new Activity(initialised, time, time, backgroundTasks, openTools, sleeps);
        }

        public Activity workingFrom(Instant at) {
            return new Activity(initialised, at, quietSince, backgroundTasks, openTools, sleeps);
        }

        public Activity sleeping(StreamEvent.Retry retry, Instant until) {
            return new Activity(
                    initialised, until, Times.later(quietSince, until), backgroundTasks, openTools, sleeps.plus(retry));
        }

        public Activity plusOpenTools(int count) {
            return new Activity(
                    initialised, workingSince, quietSince, backgroundTasks, Math.max(0, openTools + count), sleeps);
        }

        public Activity withBackgroundTasks(int count) {
            return new Activity(initialised, workingSince, quietSince, count, openTools, sleeps);
        }
    }

    /**
     * The main agent's latest reply, and the failures since any agent's.
     *
     * @param replyOpen whether that reply has shown text but no tool call, so that it may yet break off
     * @param continued whether that reply took up one that was still open
     */
    public record Exchange(String messageId, boolean replyOpen, boolean continued, ApiError error) {
        static final Exchange NONE = new Exchange("", false, false, ApiError.NONE);

        public Exchange replied(StreamEvent.Reply reply) {
            if (reply.fromSubagent()) {
                return new Exchange(messageId, false, false, ApiError.NONE);
            }
            boolean continues = reply.messageId().equals(messageId) ? continued : replyOpen;
            return new Exchange(reply.messageId(), reply.toolCalls() == 0, continues, ApiError.NONE);
        }

        public Exchange closed() {
            return new Exchange(messageId, false, false, error);
        }

        public Exchange failing(ApiError newError) {
            return new Exchange(messageId, replyOpen, continued, newError);
        }
    }

    /** The latest result line, unless the CLI has gone on since. */
    public record Result(StreamEvent.Outcome outcome, Answer answer, long failedSubagents) {}

    public static Launch of(LaunchOrder order, Instant at) {
        return new Launch(
                order, new Activity(false, at, at, 0, 0, Sleeps.NONE), Exchange.NONE, Requests.NONE, null, null);
    }

    public Launch with(Activity newActivity) {
        return new Launch(order, newActivity, exchange, requests, result, stop);
    }

    public Launch with(Exchange newExchange) {
        return new Launch(order, activity, newExchange, requests, result, stop);
    }

    public Launch with(Requests newRequests) {
        return new Launch(order, activity, exchange, newRequests, result, stop);
    }

    public Launch withResult(@Nullable Result newResult) {
        return new Launch(order, activity, exchange, requests, newResult, stop);
    }

    public Launch stopped(Stop.Why why, @Nullable StatusSummary verdict, Instant at) {
        boolean heldBack = stop != null ? stop.heldBack() : activity.backgroundTasks() > 0;
        return new Launch(order, activity, exchange, requests, result, new Stop(why, at, verdict, heldBack));
    }
}
