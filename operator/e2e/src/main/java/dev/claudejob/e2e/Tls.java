package dev.claudejob.e2e;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/** Servers with the certificates that hack/certificates.sh makes. */
final class Tls {
    private static final char[] PASSWORD = "test".toCharArray();

    private Tls() {}

    /** @param mutual whether a client needs a certificate from the server's own CA */
    static HttpsServer server(int port, Path keyStore, boolean mutual) throws IOException, GeneralSecurityException {
        SSLContext context = context(keyStore);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(port), 512);
        server.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setNeedClientAuth(mutual);
                connection.setSSLParameters(parameters);
            }
        });
        return server;
    }

    /** It has the store's key, and trusts the CA that signed it. */
    static SSLContext context(Path keyStore) throws IOException, GeneralSecurityException {
        KeyStore keys = KeyStore.getInstance(keyStore.toFile(), PASSWORD);
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, PASSWORD);
        keys.setCertificateEntry("ca", keys.getCertificateChain(keys.aliases().nextElement())[1]);
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }
}
