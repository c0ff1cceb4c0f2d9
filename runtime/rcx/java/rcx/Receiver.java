package rcx;

/**
 * The ROM has one buffer. The next packet overwrites a waiting one from its first byte on, and the echo of the
 * brick's own sending empties it, while the ROM goes on saying that a packet waits. So a program that receives
 * fetches in every wait and every round of a loop, and it takes only what is long enough.
 */
public final class Receiver {
    /** Milliseconds between two fetches, at most. A packet is safe for 18, the next one's header. */
    public static final int PATIENCE = 10;

    private static final short CHECK = 0x3426, FETCH = 0x33b0;
    private static final short LONGEST = 6;
    private static final byte MESSAGE = (byte) 0xf7;
    static final int ANSWER = 0, OPCODE = 1, DATA = 2;

    /** A byte for the ROM's answers, then the opcode and its data. */
    static final byte[] packet = new byte[OPCODE + LONGEST];
    static final short address = (short) Firmware.getDataAddress(packet);

    /** The newest one-byte message, or 0. */
    public static int message;

    /** Takes the waiting packet, and gives its end in `packet`; 0 if there is none. */
    public static int fetch() {
        Firmware.call(CHECK, address, (short) 0);
        if (packet[ANSWER] == 0) {
            return 0;
        }
        // The ROM adds the length to its last answer, which was 1.
        Firmware.call(FETCH, (short) (address + OPCODE), LONGEST, address);
        return packet[ANSWER];
    }

    /** The argument is what `fetch` has just given. */
    public static void keep(int end) {
        if (end > DATA && packet[OPCODE] == MESSAGE) {
            message = packet[DATA] & 0xff;
        }
    }
}
