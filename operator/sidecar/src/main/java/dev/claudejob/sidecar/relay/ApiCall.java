package dev.claudejob.sidecar.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.core.Json;
import dev.claudejob.core.Text;
import dev.claudejob.core.cost.Usage;
import dev.claudejob.core.stream.ErrorResponse;
import dev.claudejob.core.supervise.state.Caller;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.RelayEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** One request to the API: passed on with its credential, counted, and told to the supervisor if it is the conversation's. */
final class ApiCall implements Silence.Watched {
    private static final int MAX_ERROR_BYTES = 64 * 1024;
    private static final int CHUNK_BYTES = 8 * 1024;
    private static final Set<String> TURNS = Set.of("main", "subagent");

    /** The client has gone, which says nothing about the API. */
    private static final class ClientGone extends IOException {
        ClientGone(IOException cause) {
            super(cause);
        }
    }

    private final ApiRoute route;
    private final Witness witness;
    private final Account account;
    private final Exchange exchange;
    private final HttpUriRequestBase request;
    private final Instant triedAt;
    private final boolean paid;
    private final boolean own;
    private final Silence silence;

    /** Null until the request's body has been read. */
    private volatile @Nullable ObjectNode asked;

    private volatile @Nullable Caller caller;
    private volatile boolean followsStall;
    private Usage usage = Usage.NONE;
    private boolean failed;

    ApiCall(ApiRoute route, Account account, Exchange exchange) {
        this.route = route;
        this.witness = route.witness;
        this.account = account;
        this.exchange = exchange;
        triedAt = witness.now();
        paid = exchange.path().equals(ApiRoute.MESSAGES);
        own = paid && exchange.header("x-claude-code-session-id").equals(route.plan.sessionId());
        request = exchange.onward(account.baseUrl() + exchange.path(), this::upload);
        // The reply is read for its usage.
        request.setHeader(HttpHeaders.ACCEPT_ENCODING, "identity");
        if (!exchange.path().equals(ApiRoute.TOKEN_EXCHANGE)) {
            account.authorise(request);
        }
        silence = new Silence(this, witness, route.plan.limits().idleTimeout());
    }

    void make() throws IOException, Misconfigured {
        try (silence) {
            ClassicHttpResponse response = route.upstream.send(account.network(), request);
            if (response.getCode() >= HttpStatus.SC_REDIRECTION) {
                refused(response);
            } else {
                answered(response);
            }
        } catch (IOException e) {
            if (!(e instanceof ClientGone) && !silence.abandoned()) {
                upload(OutputStream.nullOutputStream());
                fail(silence.stall().orElseGet(() -> Upstream.faultOf(e)), Duration.ZERO);
            }
            throw e;
        } finally {
            // A reply that nobody reads is not paid for any further. A finished one has given its connection back.
            request.cancel();
            if (own && caller != null) {
                witness.tell(new RelayEvent.Closed(caller()));
            }
        }
    }

    private void upload(OutputStream out) throws IOException {
        if (asked != null) {
            return;
        }
        ObjectNode fields = Json.MAPPER.createObjectNode();
        var failure = new AtomicReference<@Nullable IOException>();
        try {
            TopLevel.read(
                    new Tee(exchange.body(), (bytes, offset, length) -> {
                        try {
                            if (failure.get() == null) {
                                out.write(bytes, offset, length);
                                silence.sending();
                            }
                        } catch (IOException e) {
                            // The rest is still read, as it says whose request has failed.
                            failure.set(e);
                        }
                    }),
                    fields,
                    false);
        } catch (IOException e) {
            throw new ClientGone(e);
        }
        asked = fields;
        caller();
        IOException broken = failure.get();
        if (broken != null) {
            throw broken;
        }
    }

    private void refused(ClassicHttpResponse response) throws IOException, Misconfigured {
        upload(OutputStream.nullOutputStream());
        String body = account.withheld(new String(Exchange.bodyOf(response).readNBytes(MAX_ERROR_BYTES), UTF_8));
        silence.close();
        if (response.getCode() < HttpStatus.SC_CLIENT_ERROR) {
            throw new Misconfigured(
                    "The API's address redirects to %s, where no credential is sent; put that address in ANTHROPIC_BASE_URL."
                            .formatted(account.withheld(Exchange.header(response, HttpHeaders.LOCATION))));
        }
        ErrorResponse error = ErrorResponse.parse(
                response.getCode(), name -> Exchange.header(response, name), route.mask.apply(body), witness.now());
        fail(Fault.of(error.error()), error.retryAfter());
        byte[] bytes = body.getBytes(UTF_8);
        exchange.pass(response, bytes.length, out -> out.write(bytes));
    }

    private void answered(ClassicHttpResponse response) throws IOException {
        boolean events = Exchange.header(response, HttpHeaders.CONTENT_TYPE).startsWith("text/event-stream");
        InputStream body = Exchange.bodyOf(response);
        exchange.pass(response, -1, out -> {
            if (events) {
                passEvents(body, out);
            } else {
                passWhole(body, out);
            }
            silence.close();
            if (own && !failed) {
                witness.succeeded(caller());
            }
        });
    }

    private void passEvents(InputStream body, OutputStream out) throws IOException {
        var events = new ReplyEvents(this::count);
        byte[] chunk = new byte[CHUNK_BYTES];
        for (int length = body.read(chunk); length >= 0; length = body.read(chunk)) {
            boolean progress = events.feed(chunk, length);
            String error = events.error();
            if (error == null) {
                silence.heard(progress);
            } else {
                fail(
                        Fault.of(ErrorResponse.parse(0, _ -> "", route.mask.apply(error), witness.now())
                                .error()),
                        Duration.ZERO);
            }
            give(out, chunk, 0, length);
        }
    }

    private void passWhole(InputStream body, OutputStream out) throws IOException {
        ObjectNode reply = Json.MAPPER.createObjectNode();
        TopLevel.read(
                new Tee(body, (bytes, offset, length) -> {
                    silence.heard(true);
                    give(out, bytes, offset, length);
                }),
                reply,
                true);
        count(reply.path("model").asText(), reply.path("usage"));
    }

    private static void give(OutputStream out, byte[] bytes, int offset, int length) throws ClientGone {
        try {
            out.write(bytes, offset, length);
            out.flush();
        } catch (IOException e) {
            throw new ClientGone(e);
        }
    }

    private void count(String model, JsonNode counts) {
        Usage before = usage;
        usage = before.updated(counts);
        if (paid && !usage.equals(before)) {
            route.meter.count(
                    own, List.of(route.mask.apply(model), asked("model").asText()), before, usage);
        }
    }

    private void fail(Fault fault, Duration retryAfter) {
        if (own && !failed) {
            witness.failed(caller(), fault, triedAt, retryAfter);
        }
        failed = true;
    }

    /** Settled, and told, when it is first needed. Newer releases say what a request is for; a turn always offers tools. */
    private synchronized Caller caller() {
        Caller known = caller;
        if (known == null) {
            String purpose = exchange.header("x-claude-code-request-class");
            known = new Caller(
                    Text.cut(exchange.header("x-claude-code-agent-id"), 64),
                    purpose.isEmpty() ? asked != null && !asked("tools").asBoolean() : !TURNS.contains(purpose));
            caller = known;
            if (own) {
                followsStall = witness.followsStall(known);
                witness.tell(new RelayEvent.Sent(known));
            }
        }
        return known;
    }

    private JsonNode asked(String field) {
        ObjectNode fields = asked;
        return fields == null ? MissingNode.getInstance() : fields.path(field);
    }

    /** After a stream is cut the CLI may ask for the same reply in one piece, from a server that is still stalling. Only once, as the reply may just be long. */
    @Override
    public boolean streamed() {
        return asked == null || asked("stream").asBoolean() || followsStall;
    }

    @Override
    public boolean abandoned() {
        return asked != null && exchange.abandoned();
    }

    @Override
    public void silent(Instant since, Instant cutAt) {
        if (own) {
            if (asked("stream").asBoolean()) {
                witness.streamStalled(caller());
            }
            witness.tell(new RelayEvent.Silent(caller(), triedAt, since, cutAt));
        }
    }

    @Override
    public void heard(Duration pause) {
        if (own) {
            witness.tell(new RelayEvent.Heard(caller(), pause));
        }
    }

    @Override
    public void cut() {
        request.cancel();
    }
}
