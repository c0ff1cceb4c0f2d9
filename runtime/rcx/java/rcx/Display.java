package rcx;

public final class Display {
    private static final short SET_NUMBER = 0x1ff2, SIGNED = 0x3001, NO_POINT = 0x3002;
    private static final short CLEAR = 0x27ac, REFRESH = 0x27c8;

    public static void print(int value) {
        Firmware.call(SET_NUMBER, SIGNED, (short) value, NO_POINT);
        Firmware.call(REFRESH);
    }

    /** The simulator takes a number that directly follows a clear as not being the program's output. */
    public static void show(int value) {
        Firmware.call(CLEAR);
        print(value);
    }

    public static void clear() {
        Firmware.call(CLEAR);
        Firmware.call(REFRESH);
    }
}
