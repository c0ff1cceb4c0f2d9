package rcx;

/** When `main` returns, the firmware wipes the display, and its beep cuts off the sound. So `main` lingers. */
public final class Ending {
    private static final short MARK = 0x1ab4;
    private static final short READ_BUTTONS = 0x1fb6, BUTTONS = 0x3000;
    private static final short READ_SOUND = 0x3ccc, IS_PLAYING = 0x700c;
    private static final int RUN = 1;
    private static final int QUERY = 1; // The high digit of a ping, and of what else a download may begin with.
    private static final int SHOWN_FOR = 5000, STEP = 50;

    /** The routine does nothing. The simulator takes it as the end of the program. */
    public static void begin() {
        Firmware.call(MARK);
    }

    /** Run or a PC ends it early, since the firmware heeds neither meanwhile. */
    public static void keepNumber() {
        for (int left = SHOWN_FOR / STEP; left != 0; left--) {
            Clock.nap(STEP);
            Firmware.call(READ_BUTTONS, BUTTONS, Receiver.address);
            if ((Receiver.packet[1] & RUN) != 0
                    || Receiver.fetch() != 0 && Receiver.packet[Receiver.OPCODE] >> 4 == QUERY) {
                return;
            }
        }
    }

    /** The ROM starts a sound at its next tick, so the nap comes first. */
    public static void finishSound() {
        do {
            Clock.nap(STEP);
            Firmware.call(READ_SOUND, IS_PLAYING, Receiver.address);
        } while (Receiver.packet[Receiver.ANSWER] != 0);
    }
}
