package dev.claudejob.sidecar.relay;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.RequestValidateHost;
import org.apache.hc.core5.http.protocol.ResponseConnControl;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.apache.hc.core5.net.URIAuthority;

/** The loopback server through which the agent reaches what needs a credential. It refuses all that no route takes. */
public final class Relay implements Closeable {
    /** Below the range from which Linux picks ports, so that it is still free when the sidecar restarts. */
    public static final int PORT = 14717;

    /** Bounds the sidecar's memory. A further connection waits until one has ended. */
    private static final int MAX_CONNECTIONS = 256;

    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxHeaderCount(200)
            .setMaxLineLength(32 * 1024)
            .build();
    private static final Set<String> OWN_NAMES = Set.of("127.0.0.1", "localhost");

    public interface Route {
        /** @param path as it was sent, so that no escape or dot can make it another */
        boolean takes(String method, String path);

        void serve(Exchange exchange) throws IOException;
    }

    private final ServerSocket listener = new ServerSocket();
    private final Semaphore room = new Semaphore(MAX_CONNECTIONS);

    public Relay(int port) throws IOException {
        listener.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), MAX_CONNECTIONS);
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    public void start(List<Route> routes) {
        Thread.ofPlatform().daemon().name("relay").start(() -> {
            while (!listener.isClosed()) {
                room.acquireUninterruptibly();
                try {
                    Socket socket = listener.accept();
                    Thread.ofPlatform().daemon().start(() -> serve(socket, routes));
                } catch (IOException closedOrReset) {
                    room.release();
                }
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve(Socket socket, List<Route> routes) {
        var connection = new DefaultBHttpServerConnection("http", LIMITS);
        try (socket) {
            socket.setTcpNoDelay(true);
            connection.bind(socket);
            var service = new HttpService(
                    HttpProcessorBuilder.create()
                            .add(new RequestValidateHost())
                            .addAll(new ResponseContent(), new ResponseConnControl())
                            .build(),
                    (request, trigger, _) -> route(new Exchange(request, trigger, connection, socket), routes));
            while (connection.isOpen()) {
                service.handleRequest(connection, HttpCoreContext.create());
            }
        } catch (IOException | HttpException endedByEitherSide) {
            // Closing is the answer: the client sees what it would have seen of a broken connection to the server.
        } finally {
            room.release();
        }
    }

    private static void route(Exchange exchange, List<Route> routes) throws IOException {
        URIAuthority authority = exchange.request().getAuthority();
        for (Route route : routes) {
            if (authority != null
                    && OWN_NAMES.contains(authority.getHostName())
                    && route.takes(exchange.request().getMethod(), exchange.path())) {
                route.serve(exchange);
                return;
            }
        }
        exchange.refuse(
                HttpStatus.SC_FORBIDDEN, "The relay serves only the Messages API and the job's own repository.");
    }
}
