package rcx;

/**
 * Python's arithmetic, for values of 16 bits. Divisions and array accesses stay in the caller, so that a
 * fault has the caller's line.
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
}
