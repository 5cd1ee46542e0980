package dev.claudejob.controller.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.Notifications.Notice;
import dev.claudejob.core.Json;
import dev.claudejob.core.status.Phase;
import java.time.Duration;
import java.util.List;

/** The body that a kind of webhook takes. Constants are spelled as in the chart. */
public enum Format {
    slack(Duration.ofSeconds(1)),
    json(Duration.ZERO);

    /** The least time between two messages to one webhook. */
    final Duration pace;

    Format(Duration pace) {
        this.pace = pace;
    }

    String body(ClaudeJob job, Notice notice) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        if (this == slack) {
            return body.put("text", inert(sentence(job, notice)))
                    .put("mrkdwn", false)
                    .put("unfurl_links", false)
                    .put("unfurl_media", false)
                    .toString();
        }
        body.put("id", job.namespace() + "/" + (notice.run() == null ? job.name() + "/" : "") + notice.id())
                .put(
                        "event",
                        notice.phase() == Phase.Succeeded
                                ? "Recovered"
                                : notice.phase().name())
                .put("namespace", job.namespace())
                .put("job", job.name());
        body.setAll(Json.MAPPER.<ObjectNode>valueToTree(notice).remove(List.of("target", "lastError")));
        return body.toString();
    }

    private static String sentence(ClaudeJob job, Notice notice) {
        String subject = "ClaudeJob %s/%s".formatted(job.namespace(), job.name());
        if (notice.phase() == Phase.Succeeded) {
            return "%s has recovered: %s."
                    .formatted(subject, notice.run() == null ? "it can run again" : notice.run() + " succeeded");
        }
        return "%s %s: %s\n%s\n"
                        .formatted(
                                subject,
                                notice.run() == null
                                        ? "needs attention"
                                        : notice.phase() == Phase.Failed ? "failed" : "was skipped",
                                notice.reason(),
                                notice.message())
                + (notice.resetsAt() == null ? "" : "The limit resets at %s.\n".formatted(notice.resetsAt()))
                + (notice.downstream().isEmpty()
                        ? ""
                        : "Downstream: %s.\n".formatted(String.join(", ", notice.downstream())))
                + (notice.run() == null ? "" : "Run: " + notice.run());
    }

    /** Slack pings on {@code <!channel>}, and services that take its webhooks on a bare {@code @channel}. */
    private static String inert(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@\u200b");
    }
}
