package dev.claudejob.sidecar.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "rsa:2048, pkey",
        "rsa:2048, pkey -traditional",
        "ec -pkeyopt ec_paramgen_curve:P-256, pkey -traditional",
        "ec -pkeyopt ec_paramgen_curve:P-384, pkey -aes256 -passout pass:word"
    })
    void aClientKeyIsReadInEachFormThatToolsWrite(String algorithm, String form) throws Exception {
        String script =
                "openssl req -x509 -newkey %s -nodes -subj /CN=a -keyout raw -out cert && openssl %s -in raw -out key"
                        .formatted(algorithm, form);
        assertThat(new ProcessBuilder("sh", "-c", script)
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
        String certificate = "\uFEFF# A comment\r\n"
                + Files.readString(folder.resolve("cert")).replace("\n", "\r\n");

        assertThat(Tls.context(network(certificate, Files.readString(folder.resolve("key")))))
                .isNotNull();
        assertThatThrownBy(() -> Tls.context(network(certificate, "no key")))
                .hasMessageContaining("CLAUDE_CODE_CLIENT_KEY");
    }

    private static Network network(String certificate, String key) {
        return new Network("", List.of(certificate), true, new Network.Identity(certificate, key, "word"));
    }
}
