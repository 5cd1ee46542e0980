package dev.claudejob.core.stream;

import java.util.Arrays;
import java.util.List;

/** Splits bytes into lines in bounded memory, however they were chunked. */
public final class LineSplitter {
    public interface Listener {
        /** The array is reused after the call. */
        void line(byte[] bytes, int length);

        void overlongLine();
    }

    private final int maxLineBytes;
    private final List<Listener> listeners;
    private byte[] line = new byte[1024];
    private long pendingBytes;

    public LineSplitter(int maxLineBytes, Listener... listeners) {
        this.maxLineBytes = maxLineBytes;
        this.listeners = List.of(listeners);
    }

    public void feed(byte[] chunk, int length) {
        int start = 0;
        for (int end = newline(chunk, start, length); end < length; end = newline(chunk, start, length)) {
            append(chunk, start, end - start);
            flush();
            start = end + 1;
        }
        append(chunk, start, length - start);
    }

    // A loop of its own, with no calls in it, is one that the JIT unrolls.
    private static int newline(byte[] chunk, int from, int length) {
        for (int i = from; i < length; i++) {
            if (chunk[i] == '\n') {
                return i;
            }
        }
        return length;
    }

    /** Bytes of the unfinished line: a reader that resumes must go back by this many. */
    public long pendingBytes() {
        return pendingBytes;
    }

    /** Ends the current line. */
    public void flush() {
        for (Listener listener : listeners) {
            if (pendingBytes > maxLineBytes) {
                listener.overlongLine();
            } else if (pendingBytes > 0) {
                listener.line(line, (int) pendingBytes);
            }
        }
        pendingBytes = 0;
    }

    private void append(byte[] chunk, int start, int count) {
        long total = pendingBytes + count;
        if (total <= maxLineBytes) {
            if (total > line.length) {
                line = Arrays.copyOf(line, (int) Math.min(maxLineBytes, total * 2));
            }
            System.arraycopy(chunk, start, line, (int) pendingBytes, count);
        }
        pendingBytes = total;
    }
}
