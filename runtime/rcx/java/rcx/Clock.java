package rcx;

/** The millisecond clock. It runs on from program to program and wraps, so only differences mean anything. */
public final class Clock {
    /** The pause in a polling loop: the time between two samples of the sensors. */
    public static final int POLL = 3;
    public static final int LONG_NAP = 30000;

    private static final int LARGEST = 32767;
    private static final int TICK = 10;

    private static int ticks;
    private static int lastTick;

    /** The firmware reads the high half first. If the low half is 0, it may have carried in between. */
    public static int now() {
        int time = (int) Firmware.currentTimeMillis();
        return (short) time != 0 ? time : (int) Firmware.currentTimeMillis();
    }

    /** Sleeps, but wakes early if the clock is about to wrap, or the firmware reads it torn. */
    public static void nap(int milliseconds) {
        Firmware.sleep(milliseconds);
    }

    public static int after(int milliseconds) {
        return milliseconds + now();
    }

    public static void sleep(int milliseconds) {
        sleepUntil(after(milliseconds));
    }

    public static void sleepUntil(int time) {
        int left;
        while ((left = time - now()) > 0) {
            nap(left);
        }
    }

    public static int earlier(int time, int other) {
        return time - other < 0 ? time : other;
    }

    public static int millisecondsSince(int time) {
        int passed = now() - time;
        return passed < 0 ? Integer.MAX_VALUE : passed;
    }

    public static int secondsSince(int time) {
        return ((now() - time) >>> 1) / 500;
    }

    /** Counts 10 ms, modulo 32768. Dividing the clock itself would jump where it wraps. */
    public static int ticks() {
        int passed = (now() - lastTick) / TICK;
        lastTick += passed * TICK;
        return (ticks += passed) & LARGEST;
    }
}
