package dev.claudejob.sidecar.relay;

import java.io.IOException;
import java.io.InputStream;

/** Hands each piece that is read to a listener first. */
final class Tee extends InputStream {
    interface Listener {
        void passing(byte[] bytes, int offset, int length) throws IOException;
    }

    private final InputStream source;
    private final Listener listener;

    Tee(InputStream source, Listener listener) {
        this.source = source;
        this.listener = listener;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = source.read(bytes, offset, length);
        if (count > 0) {
            listener.passing(bytes, offset, count);
        }
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
}
