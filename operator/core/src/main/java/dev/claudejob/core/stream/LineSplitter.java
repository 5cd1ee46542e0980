package dev.claudejob.core.stream;

import java.util.Arrays;

/** Splits bytes into lines in bounded memory, however they were chunked. */
public final class LineSplitter {
    public interface Listener {
        /** The array is reused after the call. */
        void line(byte[] bytes, int length);

        void overlongLine();
    }

    private final int maxLineBytes;
    private final Listener listener;
    private byte[] line = new byte[1024];
    private long pendingBytes;

    public LineSplitter(int maxLineBytes, Listener listener) {
        this.maxLineBytes = maxLineBytes;
        this.listener = listener;
    }

    public void feed(byte[] chunk, int length) {
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (chunk[i] == '\n') {
                append(chunk, start, i - start);
                flush();
                start = i + 1;
            }
        }
        append(chunk, start, length - start);
    }

    /** Bytes of the unfinished line: a reader that resumes must go back by this many. */
    public long pendingBytes() {
        return pendingBytes;
    }

    /** Ends the current line. */
    public void flush() {
        if (pendingBytes > maxLineBytes) {
            listener.overlongLine();
        } else if (pendingBytes > 0) {
            listener.line(line, (int) pendingBytes);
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
