package dev.claudejob.sidecar;

/** Keeps the heap near what is in use. The serial collector would let it grow to its limit before it looked at old objects. */
final class Heap {
    private static final long SLACK_BYTES = 3 * 1024 * 1024;

    private long liveBytes = used();

    void collectIfGrown() {
        if (used() > liveBytes + SLACK_BYTES) {
            System.gc();
            liveBytes = used();
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
