package dev.claudejob.sidecar.relay;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts Java's roots and the job's. The job's bundles are read only for a server that needs them, which spares most pods
 * the time. The JDK checks the host's name around this.
 */
final class Roots implements X509TrustManager {
    private final Network network;
    private final X509TrustManager usual = trusting(null);
    private @Nullable X509TrustManager jobs;

    Roots(Network network) throws GeneralSecurityException {
        this.network = network;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        try {
            usual.checkServerTrusted(chain, authType);
        } catch (CertificateException unusual) {
            if (network.verified()) {
                jobs().checkServerTrusted(chain, authType);
            }
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("the relay is no TLS server");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }

    private synchronized X509TrustManager jobs() throws CertificateException {
        if (jobs == null) {
            try {
                KeyStore store = KeyStore.getInstance("JKS");
                store.load(null, null);
                for (X509Certificate certificate : Tls.certificates(String.join("\n", network.authorities()))) {
                    store.setCertificateEntry("root-" + store.size(), certificate);
                }
                jobs = store.size() == 0 ? usual : trusting(store);
            } catch (GeneralSecurityException | IOException e) {
                throw new CertificateException(e);
            }
        }
        return jobs;
    }

    private static X509TrustManager trusting(@Nullable KeyStore roots) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(roots);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }
}
