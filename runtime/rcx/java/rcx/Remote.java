package rcx;

/** LEGO's remote control repeats its packet for as long as keys are down. */
public final class Remote {
    private static final int OPCODE = 0xd2, WITHOUT_TOGGLE = 0xf7;
    private static final int SILENCE = 150; // Milliseconds after which the keys count as released.

    private static int keys, expiry;

    /** Takes what `Receiver.fetch` has just given, and passes it on. */
    public static int keep(int end) {
        byte[] packet = Receiver.packet;
        if (end >= Receiver.DATA + 2 && (packet[Receiver.OPCODE] & WITHOUT_TOGGLE) == OPCODE) {
            keys = (packet[Receiver.DATA] & 0xff) << 8 | packet[Receiver.DATA + 1] & 0xff;
            expiry = Clock.after(SILENCE);
        }
        return end;
    }

    public static int pressed() {
        if (keys != 0 && Clock.now() - expiry >= 0) {
            keys = 0;
        }
        return keys;
    }
}
