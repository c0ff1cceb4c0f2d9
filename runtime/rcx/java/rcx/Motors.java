package rcx;

public final class Motors {
    public static final int A = 0, B = 1, C = 2;
    public static final short FORWARD = 1, REVERSE = 2, BRAKE = 3, COAST = 4;

    private static final short CONTROL = 0x1a4e;
    private static final int FIRST_MOTOR = 0x2000;

    /** The power is 0 to 7. */
    public static void set(int motor, short mode, int power) {
        Firmware.call(CONTROL, (short) (motor + FIRST_MOTOR), mode, (short) power);
    }

    public static void setAll(short mode) {
        set(A, mode, 7);
        set(B, mode, 7);
        set(C, mode, 7);
    }
}
