"""Log temperature, light and battery, and report statistics now and then."""
import statistics
from collections import defaultdict

from rcx import LightSensor, Port, TemperatureSensor, TouchSensor
from rcx import battery, display, ir, speaker, wait

INTERVAL_MS = 5000
BATCH = 12

thermometer = TemperatureSensor(Port.S1)
eye = LightSensor(Port.S2)
stop_button = TouchSensor(Port.S3)

CHANNELS = {
    "temp": lambda: thermometer.tenths() / 10,
    "light": eye.reflection,
    "volts": lambda: battery.voltage() / 1000,
}


def histogram(values, width=10):
    buckets = defaultdict(int)
    for value in values:
        buckets[value // width * width] += 1
    for low, count in sorted(buckets.items()):
        print(f"{low:3}-{low + width - 1:<3} {'#' * count}")


def report(log):
    for name, values in log.items():
        mean = statistics.mean(values)
        spread = statistics.stdev(values)
        outliers = [value for value in values if abs(value - mean) > 2 * spread]
        print(
            f"{name}: mean {mean:.1f}, sd {spread:.2f}, "
            f"median {statistics.median(values):.1f}, range {min(values)}..{max(values)}"
        )
        if outliers:
            print("  outliers:", outliers)
            speaker.beep(1500, 50)
    histogram(log["light"])


def main():
    log = {name: [] for name in CHANNELS}
    while not stop_button.presses():
        for name, read in CHANNELS.items():
            log[name].append(read())
        tenths = round(log["temp"][-1] * 10)
        display.number(tenths)
        ir.send_packet(*tenths.to_bytes(2, "big", signed=True), log["light"][-1])

        if len(log["temp"]) >= BATCH:
            report(log)
            for values in log.values():
                values.clear()
        wait(INTERVAL_MS)


if __name__ == "__main__":
    main()
