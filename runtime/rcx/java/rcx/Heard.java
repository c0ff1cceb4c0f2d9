package rcx;

/** The five data bytes of the newest packet with the opcode 05. */
public final class Heard {
    private static final int OPCODE = 0x05, WITHOUT_TOGGLE = 0xf7;
    private static final int LENGTH = 5;

    private static final byte[] data = new byte[LENGTH];

    /** As Receiver.poll, for programs that listen for these packets. */
    public static int poll() {
        int opcode = Receiver.poll();
        if ((opcode & WITHOUT_TOGGLE) == OPCODE) {
            for (int i = 0; i < LENGTH; i++) {
                data[i] = Receiver.packet[Receiver.DATA + i];
            }
        }
        return opcode;
    }

    /** The first byte, after a poll. The argument only makes that come first. */
    public static int first(int polled) {
        return get(0);
    }

    public static int get(int index) {
        return data[index] & 0xff;
    }

    public static void clear(int polled) {
        data[0] = 0;
    }
}
