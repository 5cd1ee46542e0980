package dev.claudejob.images;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/** Turns a PEM bundle into the images' trust store. keytool takes one certificate, and a third of a second, at a time. */
public final class TrustStore {
    private TrustStore() {}

    public static void main(String[] args) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        try (InputStream bundle = Files.newInputStream(Path.of(args[0]));
                OutputStream target = Files.newOutputStream(Path.of(args[1]))) {
            for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(bundle)) {
                store.setCertificateEntry("root-" + store.size(), root);
            }
            store.store(target, "changeit".toCharArray());
        }
    }
}
