package dev.claudejob.sidecar.relay;

import dev.claudejob.core.supervise.plan.Credential;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.message.BasicHeader;

/**
 * A server of the Messages API, and the credentials that belong to it.
 *
 * @param baseUrl with no slash at its end
 * @param customHeaders the names, in lower case, of those that the job has the CLI send
 */
public record Account(String baseUrl, Network network, Map<Credential, String> credentials, Set<String> customHeaders) {
    /** A shorter one is a dummy for a server that wants none. */
    private static final int LEAST_LENGTH = 6;

    /** Any other header could be echoed. A credential that the client has fetched itself has no placeholder, and passes. */
    void authorise(HttpRequest request) {
        request.setHeaders(Stream.of(request.getHeaders()).map(this::authorised).toArray(Header[]::new));
    }

    /** For what a server says to the agent. */
    String withheld(String text) {
        for (String credential : credentials.values()) {
            text = credential.length() < LEAST_LENGTH ? text : text.replace(credential, "***");
        }
        return text;
    }

    private Header authorised(Header header) {
        String name = header.getName().toLowerCase(Locale.ROOT);
        if (!name.equals("x-api-key") && !name.equals("authorization") && !customHeaders.contains(name)) {
            return header;
        }
        String value = header.getValue();
        for (Map.Entry<Credential, String> credential : credentials.entrySet()) {
            value = value.replace(credential.getKey().placeholder(), credential.getValue());
        }
        return new BasicHeader(header.getName(), value);
    }
}
