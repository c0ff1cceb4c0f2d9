package rcx;

/** The ROM holds one packet until it is fetched. */
public final class Receiver {
    private static final short CHECK = 0x3426, FETCH = 0x33b0;
    private static final short LONGEST = 6;
    private static final byte MESSAGE = (byte) 0xf7;
    private static final int NOTHING = 0;
    private static final int ANSWER = 0, OPCODE = 1;
    static final int DATA = 2;

    /** A byte for the ROM's answers, then the opcode and its data. */
    static final byte[] packet = new byte[OPCODE + LONGEST];
    private static final short address = (short) Firmware.getDataAddress(packet);

    /** The newest one-byte message as of the last poll, or 0. */
    public static int message;

    /** Fetches the waiting packet, if there is one, and gives its opcode. */
    public static int poll() {
        Firmware.call(CHECK, address, (short) 0);
        if (packet[ANSWER] == 0) {
            return NOTHING;
        }
        Firmware.call(FETCH, (short) (address + OPCODE), LONGEST, address);
        return packet[OPCODE];
    }

    /** The newest one-byte message, or 0. The argument is what a poll has just given. */
    public static int message(int polled) {
        if (polled == MESSAGE) {
            message = packet[DATA] & 0xff;
        }
        return message;
    }

    /** The argument is what a poll has just given, so a waiting message is dropped as well. */
    public static void clearMessage(int polled) {
        message = 0;
    }
}
