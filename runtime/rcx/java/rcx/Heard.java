package rcx;

/** The five data bytes of the newest packet with the opcode 05. */
public final class Heard {
    private static final int OPCODE = 0x05, WITHOUT_TOGGLE = 0xf7;
    private static final int LENGTH = 5;

    private static final byte[] data = new byte[LENGTH];

    /** Takes what `Receiver.fetch` has just given, and passes it on. */
    public static int keep(int end) {
        if (end >= Receiver.DATA + LENGTH && (Receiver.packet[Receiver.OPCODE] & WITHOUT_TOGGLE) == OPCODE) {
            for (int i = 0; i < LENGTH; i++) {
                data[i] = Receiver.packet[Receiver.DATA + i];
            }
        }
        return end;
    }

    public static int get(int index) {
        return data[index] & 0xff;
    }

    public static void clear() {
        data[0] = 0;
    }
}
