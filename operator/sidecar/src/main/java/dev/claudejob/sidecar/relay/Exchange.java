package dev.claudejob.sidecar.relay;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpEntityContainer;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpMessage;
import org.apache.hc.core5.http.io.BHttpConnection;
import org.apache.hc.core5.http.io.HttpServerRequestHandler;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;

/** One request of the agent's, and the ways to pass it on or answer it. No body is held whole. */
public record Exchange(
        ClassicHttpRequest request,
        HttpServerRequestHandler.ResponseTrigger trigger,
        BHttpConnection connection,
        Socket socket) {
    /** Headers about one connection, and cookies, which could stand in for the credential. */
    private static final Pattern HOP = Pattern.compile(
            "(?i)connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|content-length|host|expect|set-cookie");

    /** With these, some gateways would take a request to another host or path than the one that was checked. */
    private static final Pattern REROUTING = Pattern.compile(
            "(?i)forwarded|x-forwarded-host|x-original-ur[il]|x-rewrite-url|x-(http-)?method(-override)?|x-http-method");

    private static final Pattern PLAIN_QUERY = Pattern.compile("\\?[\\w=&%.-]*");

    interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    String path() {
        return String.valueOf(request.getPath()).split("\\?", 2)[0];
    }

    String header(String name) {
        return header(request, name);
    }

    static String header(HttpMessage message, String name) {
        Header header = message.getFirstHeader(name);
        return header == null ? "" : requireNonNullElse(header.getValue(), "");
    }

    InputStream body() throws IOException {
        return bodyOf(request);
    }

    static InputStream bodyOf(HttpEntityContainer message) throws IOException {
        return message.getEntity() == null
                ? InputStream.nullInputStream()
                : message.getEntity().getContent();
    }

    /** The same request for another address, with its headers in their order. */
    HttpUriRequestBase onward(String address, Body body) {
        String query = request.getPath().substring(path().length());
        var onward = new HttpUriRequestBase(
                request.getMethod(),
                URI.create(address + (PLAIN_QUERY.matcher(query).matches() ? query : "")));
        Stream.of(request.getHeaders())
                .filter(header -> !HOP.matcher(header.getName()).matches()
                        && !REROUTING.matcher(header.getName()).matches())
                .forEach(onward::addHeader);
        if (request.getEntity() != null) {
            onward.setEntity(entity(request.getEntity().getContentLength(), body));
        }
        return onward;
    }

    /** Gives the server's status and headers, and then the body as it is written. */
    void pass(ClassicHttpResponse response, long length, Body body) throws IOException {
        var copy = new BasicClassicHttpResponse(response.getCode(), response.getReasonPhrase());
        Stream.of(response.getHeaders())
                .filter(header -> !HOP.matcher(header.getName()).matches())
                .forEach(copy::addHeader);
        if (response.getEntity() != null) {
            copy.setEntity(entity(length, out -> {
                try {
                    body.writeTo(out);
                } catch (IOException e) {
                    // The library would end the body properly, and so pass a part off as the whole.
                    socket.close();
                    throw e;
                }
            }));
        }
        submit(copy);
    }

    /** Git prints a refusal in plain text, and the CLI quotes one in the API's form. */
    void refuse(int status, String words) throws IOException {
        var response = new BasicClassicHttpResponse(status);
        response.setHeader("x-should-retry", "false");
        response.setEntity(
                header("User-Agent").startsWith("git/")
                        ? new StringEntity(words, ContentType.TEXT_PLAIN)
                        : new StringEntity(
                                Json.write(Map.of(
                                        "type", "error", "error", Map.of("type", "relay_error", "message", words))),
                                ContentType.APPLICATION_JSON));
        submit(response);
    }

    /** Call only once the request's body has been read. */
    boolean abandoned() {
        try {
            return connection.isStale();
        } catch (IOException e) {
            return true;
        }
    }

    private void submit(ClassicHttpResponse response) throws IOException {
        // A client that is still sending would miss the answer.
        body().transferTo(OutputStream.nullOutputStream());
        try {
            trigger.submitResponse(response);
        } catch (HttpException e) {
            throw new IOException(e);
        }
    }

    private static HttpEntity entity(long length, Body body) {
        return new EntityTemplate(length, null, null, body::writeTo);
    }
}
