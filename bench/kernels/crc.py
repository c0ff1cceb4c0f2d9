"""The CRC-8 of a stream of bytes."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def crc8(crc: int, byte: int) -> int:
    crc ^= byte
    for _ in range(8):
        if crc & 0x80:  # noqa: SIM108
            crc = ((crc << 1) ^ 0x07) & 0xFF
        else:
            crc = (crc << 1) & 0xFF
    return crc


crc = 0
for i in range(12):
    crc = crc8(crc, (eye.raw() + i * 7) & 0xFF)
print(crc)
