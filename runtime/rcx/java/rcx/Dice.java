package rcx;

public final class Dice {
    private static int state;

    /** Bricks differ in how long they have been on, and in their batteries. */
    public static void shake() {
        state = (Battery.raw() << 16) + Clock.now();
    }

    public static void seed(int value) {
        state = value;
    }

    /** From 0 to count - 1. leJOS cuts a divisor of 32768 to -32768, which leaves the same remainder. */
    public static int roll(int count) {
        state = state * 1664525 + 12345;
        // The low bits of such a generator repeat soon, so fold the high ones onto them.
        return ((state ^ state >>> 16) >>> 1) % count;
    }
}
