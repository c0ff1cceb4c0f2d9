package rcx;

/** Operations that stop the program, and show its line, where Python's answer cannot be given. */
public final class Check {
    private static final int EXPONENT = 0x7f800000;
    private static final int BITS_OF_2_TO_31 = 0x4f000000;

    public static int add(int a, int b, int line) {
        int sum = a + b;
        if (((a ^ sum) & (b ^ sum)) < 0) Failure.atLine(line);
        return sum;
    }

    public static int subtract(int a, int b, int line) {
        int difference = a - b;
        if (((a ^ b) & (a ^ difference)) < 0) Failure.atLine(line);
        return difference;
    }

    /** A product that has wrapped is billions away from what floats make of it. */
    public static int multiply(int a, int b, int line) {
        int product = a * b;
        if (((short) a != a || (short) b != b) && Py.abs((float) a * b - product) > 1e9f) Failure.atLine(line);
        return product;
    }

    public static int divide(int a, int b, int line) {
        if (b == -1 && a == Integer.MIN_VALUE) Failure.atLine(line);
        return Py.wideDivide(a, b);
    }

    public static int shiftLeft(int value, int count, int line) {
        int shifted = value << count;
        if (value != 0 && (count > 31 || shifted >> count != value)) Failure.atLine(line);
        return shifted;
    }

    public static int negatable(int value, int line) {
        if (value == Integer.MIN_VALUE) Failure.atLine(line);
        return value;
    }

    public static int count(int count, int line) {
        if (count < 0) Failure.atLine(line);
        return count;
    }

    public static int divisor(int divisor, int line) {
        if (divisor == 0) Failure.atLine(line);
        return divisor;
    }

    /** A negative index counts from the end. */
    public static int index(int index, int length, int line) {
        if (index < 0) index += length;
        if (index < 0 || index >= length) Failure.atLine(line);
        return index;
    }

    public static float divisor(float divisor, int line) {
        if (Firmware.floatToIntBits(divisor) << 1 == 0) Failure.atLine(line);
        return divisor;
    }

    public static float finite(float value, int line) {
        if ((Firmware.floatToIntBits(value) & EXPONENT) == EXPONENT) Failure.atLine(line);
        return value;
    }

    public static int toInt(float value, int line) {
        int bits = Firmware.floatToIntBits(value);
        if ((bits & Integer.MAX_VALUE) < BITS_OF_2_TO_31) return (int) value;
        if (bits != Integer.MIN_VALUE + BITS_OF_2_TO_31) Failure.atLine(line);
        return Integer.MIN_VALUE;
    }

    /** The simulator keeps the value for the message of a failure that follows. */
    public static void note(int value, int unused) {}
}
