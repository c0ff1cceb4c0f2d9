package rcx;

public final class Display {
    private static final short SET_NUMBER = 0x1ff2, SIGNED = 0x3001, NO_POINT = 0x3002;
    private static final short CLEAR = 0x27ac, REFRESH = 0x27c8;
    private static final int BUFFER = 0xef43;
    /** The routine does nothing. The simulator takes its arguments as output. */
    private static final short LOG = 0x1a4a, FORMAT = 0x7100, INT = 0x7101, FLOAT = 0x7102;

    public static void print(int value) {
        Firmware.call(SET_NUMBER, SIGNED, (short) value, NO_POINT);
        Firmware.call(REFRESH);
    }

    /** The simulator takes a number that directly follows a clear as not being the program's output. */
    public static void show(int value) {
        Firmware.call(CLEAR);
        print(value);
    }

    public static void show(int value, int decimals) {
        Firmware.call(CLEAR);
        Firmware.call(SET_NUMBER, SIGNED, (short) value, (short) (NO_POINT + decimals));
        Firmware.call(REFRESH);
    }

    /** Each argument holds three bytes of the display's memory, the first of them lowest. */
    public static void text(int first, int second, int third) {
        Firmware.call(CLEAR);
        draw(BUFFER, first);
        draw(BUFFER + 3, second);
        draw(BUFFER + 6, third);
        Firmware.call(REFRESH);
    }

    private static void draw(int address, int bytes) {
        for (; bytes != 0; bytes >>= 8) {
            Firmware.writeByte(address++, (byte) bytes);
        }
    }

    public static void printWide(int value) {
        log(value);
        show(limited(value));
    }

    /** The ROM takes 16 bits, and shows 9999 for any number that has more digits. */
    public static int limited(int value) {
        return (short) value == value ? value : value >> 31 ^ Short.MAX_VALUE;
    }

    public static void begin(int format) {
        log(FORMAT, format);
    }

    public static void log(int value) {
        log(INT, value);
    }

    public static void log(float value) {
        log(FLOAT, Firmware.floatToIntBits(value));
    }

    private static void log(short kind, int word) {
        Firmware.call(LOG, kind, (short) (word >> 16), (short) word);
    }

    public static void clear() {
        Firmware.call(CLEAR);
        Firmware.call(REFRESH);
    }
}
