package dev.claudejob.sidecar.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Text;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.supervise.state.Fault;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.io.MonitoringResponseOutOfOrderStrategy;
import org.apache.hc.core5.net.PercentCodec;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends requests to a server and adds nothing of its own: no retry, redirect, cookie or decompression. */
final class Upstream {
    private static final Timeout CONNECT = Timeout.ofSeconds(30);

    /** A NAT forgets an idle connection without a word, and a request on it would stall. */
    private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(60);

    /** How often an upload looks whether the server has already refused it. */
    private static final long REFUSAL_CHECK_BYTES = 2 * 1024 * 1024;

    private static final String SENT = "sent";
    private static final int MAX_CONNECTIONS = 256;
    private static final Pattern PROXY =
            Pattern.compile("(?:(https?)://)?(?:([^:]*)(?::(.*))?@)?([\\w.-]+|\\[[\\w:]+])(?::(\\d{1,5}))?/?");

    private record Client(
            Network network,
            CloseableHttpClient http,
            @Nullable String proxyAuthorization) {}

    private @Nullable Client client;

    /** The caller closes the response, or cancels the request. */
    ClassicHttpResponse send(Network network, HttpUriRequestBase request) throws IOException, Misconfigured {
        Client current = clientFor(network);
        // Only a tunnel can be asked for twice. A proxy that sees the request itself must accept it the first time.
        if (current.proxyAuthorization != null && request.getScheme().equals("http")) {
            request.setHeader(HttpHeaders.PROXY_AUTHORIZATION, current.proxyAuthorization);
        }
        var context = HttpClientContext.create();
        ClassicHttpResponse response = current.http.executeOpen(null, request, context);
        // The library gives a proxy's refusal of a tunnel as if it were the server's answer.
        int status = response.getCode();
        if (context.getAttribute(SENT) == null || status == HttpStatus.SC_PROXY_AUTHENTICATION_REQUIRED) {
            response.close();
            String words = "The proxy answered HTTP %d for %s".formatted(status, request.getAuthority());
            if (status >= HttpStatus.SC_SERVER_ERROR) {
                throw new IOException(words);
            }
            throw new Misconfigured(
                    words + "; check its user and password in HTTPS_PROXY, and that it allows that host.");
        }
        return response;
    }

    void prepare(Network network) throws Misconfigured {
        clientFor(network);
    }

    /** Requests under way keep the client that they began with. */
    private synchronized Client clientFor(Network network) throws Misconfigured {
        if (client == null || !client.network.equals(network)) {
            client = build(network);
        }
        return client;
    }

    private static Client build(Network network) throws Misconfigured {
        var connections = PoolingHttpClientConnectionManagerBuilder.create()
                .setTlsSocketStrategy(new DefaultClientTlsStrategy(
                        Tls.context(network),
                        network.verified() ? HostnameVerificationPolicy.BUILTIN : HostnameVerificationPolicy.CLIENT,
                        NoopHostnameVerifier.INSTANCE))
                .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                        .responseOutOfOrderStrategy(new MonitoringResponseOutOfOrderStrategy(REFUSAL_CHECK_BYTES))
                        .build())
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(CONNECT)
                        .setSocketTimeout(Timeout.DISABLED)
                        .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                        .build())
                .setDefaultTlsConfig(
                        TlsConfig.custom().setHandshakeTimeout(CONNECT).build())
                .setMaxConnTotal(MAX_CONNECTIONS)
                .setMaxConnPerRoute(MAX_CONNECTIONS);
        HttpClientBuilder builder = HttpClients.custom()
                .setConnectionManager(connections.build())
                .setDefaultRequestConfig(
                        RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
                .setKeepAliveStrategy((_, _) -> KEEP_ALIVE)
                .addExecInterceptorLast(SENT, (request, scope, chain) -> {
                    scope.clientContext.setAttribute(SENT, true);
                    return chain.proceed(request, scope);
                })
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .disableConnectionState()
                .disableDefaultUserAgent();
        String authorization = null;
        if (!network.proxy().isEmpty()) {
            Matcher address = PROXY.matcher(network.proxy());
            if (!address.matches() || Integer.parseInt(requireNonNullElse(address.group(5), "0")) > 65_535) {
                throw new Misconfigured(
                        "The proxy's address cannot be used; give HTTPS_PROXY as http://HOST:PORT or https://HOST:PORT.");
            }
            var proxy = new HttpHost(
                    address.group(1), address.group(4), Integer.parseInt(requireNonNullElse(address.group(5), "-1")));
            builder.setProxy(proxy);
            if (address.group(2) != null) {
                String user = PercentCodec.decode(address.group(2), UTF_8);
                String password = PercentCodec.decode(requireNonNullElse(address.group(3), ""), UTF_8);
                var credentials = new UsernamePasswordCredentials(user, password.toCharArray());
                builder.setDefaultCredentialsProvider(
                        (scope, _) -> proxy.getHostName().equalsIgnoreCase(scope.getHost()) ? credentials : null);
                authorization = basic(user, password);
            }
        }
        return new Client(network, builder.build(), authorization);
    }

    static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    static Fault faultOf(IOException failure) {
        Throwable root = failure;
        boolean untrusted = failure instanceof SSLPeerUnverifiedException;
        for (; root.getCause() != null; root = root.getCause()) {
            untrusted |= root.getCause() instanceof CertificateException;
        }
        String words = failure instanceof UnknownHostException
                ? "no address for " + failure.getMessage()
                : requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return Fault.of(untrusted ? Reason.TlsError : Reason.NetworkError, Text.excerpt(words, 300));
    }
}
