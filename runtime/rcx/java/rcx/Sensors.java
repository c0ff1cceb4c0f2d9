package rcx;

/** The firmware samples the sensors in the background. */
public final class Sensors {
    public static final int S1 = 0, S2 = 1, S3 = 2;
    public static final short POWERED = 0x1946, PASSIVE = 0x19c4;

    private static final int FIRST_PORT = 0x1000;
    private static final int RAW = 0, VALUE = 1, BOOLEAN = 2;
    private static final int SET_MODE = 0, SET_TYPE = 1, SET_VALUE = 2;
    private static final int TWO_SAMPLES = 7;

    /** The type and the mode are the ROM's numbers. */
    public static void setUp(int port, int type, int mode, short power) {
        Firmware.call(power, (short) (FIRST_PORT + port));
        Firmware.setSensorValue(port, type, SET_TYPE);
        Firmware.setSensorValue(port, mode, SET_MODE);
        // The port still holds what the last program left there.
        clear(port);
        Clock.nap(TWO_SAMPLES);
    }

    public static void clear(int port) {
        Firmware.setSensorValue(port, 0, SET_VALUE);
    }

    public static int raw(int port) {
        return Firmware.readSensorValue(port, RAW);
    }

    public static int value(int port) {
        return Firmware.readSensorValue(port, VALUE);
    }

    public static int bool(int port) {
        return Firmware.readSensorValue(port, BOOLEAN);
    }
}
