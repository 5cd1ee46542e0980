package dev.claudejob.core.stream;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Splits bytes into lines in bounded memory, however they were chunked. */
public final class LineSplitter {
    public interface Listener {
        /** The array is reused after the call. */
        void line(byte[] bytes, int length);

        void overlongLine();
    }

    /** Past this the buffer takes its full size at once, as the copies on the way would be as large again. */
    private static final int DOUBLES_UP_TO = 128 * 1024;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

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

    /** Tests eight bytes at a time. The lowest set bit of {@code found} marks the first byte that was a newline. */
    private static int newline(byte[] chunk, int from, int length) {
        int i = from;
        for (; i + Long.BYTES <= length; i += Long.BYTES) {
            long zeroed = (long) LONGS.get(chunk, i) ^ 0x0A0A0A0A0A0A0A0AL;
            long found = (zeroed - 0x0101010101010101L) & ~zeroed & 0x8080808080808080L;
            if (found != 0) {
                return i + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (i < length && chunk[i] != '\n') {
            i++;
        }
        return i;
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
                line = Arrays.copyOf(
                        line, total > DOUBLES_UP_TO ? maxLineBytes : (int) Math.min(maxLineBytes, total * 2));
            }
            System.arraycopy(chunk, start, line, (int) pendingBytes, count);
        }
        pendingBytes = total;
    }
}
