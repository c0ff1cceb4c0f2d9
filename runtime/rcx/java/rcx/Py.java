package rcx;

/**
 * Python's arithmetic. leJOS cuts a divisor to 16 bits, and compares by the sign of the wrapped difference, so
 * only `order` and the wide forms take any operands.
 */
public final class Py {
    /** The dividend for which Java's division gives Python's: a // b is floored(a, b) / b. */
    public static int floored(int dividend, int divisor) {
        if ((dividend ^ divisor) >= 0) {
            return dividend;
        }
        return dividend - divisor + (divisor < 0 ? -1 : 1);
    }

    /** Python's a % b is modulo(a % b, b). */
    public static int modulo(int remainder, int divisor) {
        return remainder != 0 && (remainder ^ divisor) < 0 ? remainder + divisor : remainder;
    }

    public static int divide(int dividend, int divisor) {
        int quotient = dividend / divisor;
        return (dividend ^ divisor) < 0 && quotient * divisor != dividend ? quotient - 1 : quotient;
    }

    /** With a large divisor the quotient is small, so floats come within one of it. */
    public static int wideDivide(int dividend, int divisor) {
        if ((short) divisor == divisor) {
            return divide(dividend, divisor);
        }
        int quotient = (int) ((float) dividend / divisor);
        int rest = dividend - quotient * divisor;
        for (; rest != 0 && (rest ^ divisor) < 0; rest += divisor) {
            quotient--;
        }
        rest -= divisor;
        return rest == 0 || (rest ^ divisor) >= 0 && rest != Integer.MIN_VALUE ? quotient + 1 : quotient;
    }

    public static int wideModulo(int dividend, int divisor) {
        return dividend - wideDivide(dividend, divisor) * divisor;
    }

    /** It has the sign that a - b would have without wrapping. */
    public static int order(int a, int b) {
        return (a ^ b) < 0 ? a | 1 : a - b;
    }

    public static int wideMin(int a, int b) {
        return order(a, b) < 0 ? a : b;
    }

    public static int wideMax(int a, int b) {
        return order(a, b) > 0 ? a : b;
    }

    public static float abs(float value) {
        return Firmware.intBitsToFloat(Firmware.floatToIntBits(value) & Integer.MAX_VALUE);
    }

    public static int signBit(float value) {
        return Firmware.floatToIntBits(value) >>> 31;
    }

    public static float min(float a, float b) {
        return b < a ? b : a;
    }

    public static float max(float a, float b) {
        return b > a ? b : a;
    }

    /** A negative index counts from the end. */
    public static int index(int index, int length) {
        return index < 0 ? index + length : index;
    }

    public static int abs(int value) {
        return value < 0 ? -value : value;
    }

    public static int min(int a, int b) {
        return a < b ? a : b;
    }

    public static int max(int a, int b) {
        return a > b ? a : b;
    }

    public static void fill(short[] list, int value) {
        for (int i = 0; i < list.length; i++) {
            list[i] = (short) value;
        }
    }

    public static void fill(short[][] pages, int value) {
        for (int i = 0; i < pages.length; i++) {
            fill(pages[i], value);
        }
    }

    public static void fill(int[] list, int value) {
        for (int i = 0; i < list.length; i++) {
            list[i] = value;
        }
    }

    public static void fill(int[][] pages, int value) {
        for (int i = 0; i < pages.length; i++) {
            fill(pages[i], value);
        }
    }

    public static void fill(float[] list, float value) {
        for (int i = 0; i < list.length; i++) {
            list[i] = value;
        }
    }

    public static void fill(float[][] pages, float value) {
        for (int i = 0; i < pages.length; i++) {
            fill(pages[i], value);
        }
    }
}
