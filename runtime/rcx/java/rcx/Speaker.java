package rcx;

/** Sounds are queued; nothing here blocks. */
public final class Speaker {
    private static final short PLAY_TONE = 0x327c, TONE = 0x1773;
    private static final short PLAY_SOUND = 0x299a, QUEUED = 0x4004;

    /** A tick is 10 ms. */
    public static void tone(int hertz, int ticks) {
        Firmware.call(PLAY_TONE, TONE, (short) hertz, (short) ticks);
    }

    public static void sound(int number) {
        Firmware.call(PLAY_SOUND, QUEUED, (short) number);
    }
}
