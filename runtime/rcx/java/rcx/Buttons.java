package rcx;

public final class Buttons {
    private static final short READ = 0x1fb6, ALL = 0x3000;
    private static final int BOUNCE = 30; // Milliseconds after a change in which the contacts chatter.

    private static final short[] reading = new short[1];
    private static int down, settled;

    /** 1 for View, plus 2 for Prgm. The ROM's lowest bit is Run. */
    public static int pressed() {
        Firmware.call(READ, ALL, (short) Firmware.getDataAddress(reading));
        int now = reading[0] >> 1 & 3;
        if (now != down && Clock.now() - settled >= 0) {
            down = now;
            settled = Clock.after(BOUNCE);
        }
        return down;
    }
}
