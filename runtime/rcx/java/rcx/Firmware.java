package rcx;

/** The firmware's native methods. It finds them by their signatures, so the names are leJOS's own. */
final class Firmware {
    static native long currentTimeMillis();

    static native void sleep(long milliseconds);

    static native void exit(int status);

    /** Calls the ROM routine at an address. */
    static native void call(short address);

    static native void call(short address, short a);

    static native void call(short address, short a, short b);

    static native void call(short address, short a, short b, short c);

    static native void call(short address, short a, short b, short c, short d);

    static native int floatToIntBits(float value);

    static native float intBitsToFloat(int bits);

    static native byte readByte(int address);

    static native void writeByte(int address, byte value);

    /** The address of an array's first element. */
    static native int getDataAddress(Object array);

    static native int readSensorValue(int port, int what);

    static native void setSensorValue(int port, int value, int what);
}
