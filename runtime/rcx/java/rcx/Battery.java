package rcx;

public final class Battery {
    private static final short READ_POWER = 0x29f2, VOLTAGE = 0x4001;

    private static final short[] reading = new short[1];

    public static int millivolts() {
        // The ROM's factor is 43988 / 1560.
        return raw() * 10997 / 390;
    }

    static int raw() {
        Firmware.call(READ_POWER, VOLTAGE, (short) Firmware.getDataAddress(reading));
        return reading[0];
    }
}
