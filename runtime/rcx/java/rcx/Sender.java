package rcx;

public final class Sender {
    public static final short LONG_RANGE = 0x3250, SHORT_RANGE = 0x3266;

    private static final short RANGE = 0x1770;
    private static final short SEND = 0x343e, FRAMED = 0x1775;
    private static final short STATE = (short) 0xef93;
    private static final int READY = 0x4f;
    private static final byte MESSAGE = (byte) 0xf7;
    private static final int LONGEST = 6;

    /** The packet that the program loads, then a one-byte message. */
    private static final byte[] buffer = new byte[LONGEST + 2];

    public static void setRange(short range) {
        Firmware.call(range, RANGE);
    }

    /** Never blocks: the message is lost if the ROM is still sending. */
    public static void message(int value) {
        if (!isBusy()) {
            load(LONGEST, MESSAGE);
            load(LONGEST + 1, value);
            send(LONGEST, 2);
        }
    }

    public static void load(int index, int value) {
        buffer[index] = (byte) value;
    }

    /** Waits for the packet before it, if that is still on its way. */
    public static void packet(int length) {
        finish();
        send(0, length);
    }

    /** The firmware resets the serial port when a program ends, which would cut a packet short. */
    public static void finish() {
        while (isBusy()) {
            Clock.nap(Clock.POLL);
        }
    }

    private static boolean isBusy() {
        return Firmware.readByte(STATE) != READY;
    }

    private static void send(int first, int length) {
        Firmware.call(
            SEND, FRAMED, (short) 0, (short) (Firmware.getDataAddress(buffer) + first), (short) length);
    }
}
