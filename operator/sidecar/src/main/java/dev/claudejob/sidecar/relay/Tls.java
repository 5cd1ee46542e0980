package dev.claudejob.sidecar.relay;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** The job's certificates and client key, in the JDK's terms. */
final class Tls {
    private static final Pattern CERTIFICATE = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]+)-----END");
    private static final Pattern KEY = Pattern.compile("-----BEGIN ([A-Z ]*)PRIVATE KEY-----([^-]+)-----END");
    private static final byte[] VERSION_ZERO = {2, 1, 0};
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 4;

    private Tls() {}

    static SSLContext context(Network network) throws Misconfigured {
        try {
            KeyManager[] keys = null;
            if (network.identity() != null) {
                KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
                factory.init(keys(network.identity()), new char[0]);
                keys = factory.getKeyManagers();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, new TrustManager[] {new Roots(network)}, null);
            return context;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new Misconfigured(
                    "The client certificate cannot be used (%s); CLAUDE_CODE_CLIENT_CERT and CLAUDE_CODE_CLIENT_KEY must name PEM files, and a key with a passphrase must be in PKCS #8."
                            .formatted(e.getMessage()));
        }
    }

    /** As other clients do, it skips what it cannot read: a bundle may hold comments, or a root that this JDK refuses. */
    static List<X509Certificate> certificates(String pem) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> certificates = new ArrayList<>();
        for (Matcher block = CERTIFICATE.matcher(pem); block.find(); ) {
            try {
                certificates.add((X509Certificate) factory.generateCertificate(
                        new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(1)))));
            } catch (CertificateException | IllegalArgumentException unreadable) {
                // The others may do.
            }
        }
        return certificates;
    }

    private static KeyStore keys(Network.Identity identity) throws GeneralSecurityException, IOException {
        List<X509Certificate> chain = certificates(identity.certificates());
        Matcher block = KEY.matcher(identity.key());
        if (chain.isEmpty() || !block.find()) {
            throw new GeneralSecurityException(chain.isEmpty() ? "no certificate was found" : "no key was found");
        }
        PublicKey publicKey = chain.getFirst().getPublicKey();
        byte[] der = Base64.getMimeDecoder().decode(block.group(2));
        PKCS8EncodedKeySpec spec = switch (block.group(1).strip()) {
            case "" -> new PKCS8EncodedKeySpec(der);
            case "ENCRYPTED" -> {
                var encrypted = new EncryptedPrivateKeyInfo(der);
                yield encrypted.getKeySpec(SecretKeyFactory.getInstance("PBE")
                        .generateSecret(new PBEKeySpec(identity.passphrase().toCharArray())));
            }
            // The JDK does not read the older forms, which cert-manager writes. They lack only the algorithm, which the
            // certificate has.
            default ->
                new PKCS8EncodedKeySpec(der(SEQUENCE, VERSION_ZERO, algorithmOf(publicKey), der(OCTET_STRING, der)));
        };
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "client",
                KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(spec),
                new char[0],
                chain.toArray(X509Certificate[]::new));
        return store;
    }

    /** The first element of the public key's encoding. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] info = key.getEncoded();
        int start = info[1] < 0 ? 2 + (info[1] & 0x7F) : 2;
        return Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    }

    private static byte[] der(int tag, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        Stream.of(parts).forEach(content::writeBytes);
        int size = content.size();
        var whole = new ByteArrayOutputStream();
        whole.write(tag);
        whole.writeBytes(
                size < 128
                        ? new byte[] {(byte) size}
                        : size < 256
                                ? new byte[] {(byte) 0x81, (byte) size}
                                : new byte[] {(byte) 0x82, (byte) (size >> 8), (byte) size});
        whole.writeBytes(content.toByteArray());
        return whole.toByteArray();
    }
}
