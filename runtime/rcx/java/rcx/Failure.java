package rcx;

public final class Failure {
    private static final int BUZZ = 4;
    private static final int SHOWN_FOR = 5000;

    /** Ends the program. The firmware wipes the display then, so the line stays up for a while first. */
    public static void atLine(int line) {
        Motors.setAll(Motors.BRAKE);
        Speaker.sound(BUZZ);
        Display.show(line);
        Clock.nap(SHOWN_FOR);
        Firmware.exit(1);
    }
}
