"""A datalog as a picture: each series in a strip of its own, against the count of its entries."""

import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from rcxc.output import Catalogue, Transcript
from rcxhost.link.downloads.queries import LogEntry

WIDTH, STRIP = 900, 220
LEFT, RIGHT, TOP, BOTTOM = 80, 30, 34, 30
MOST_SERIES = 8
MAKER = "rcxpy datalog"
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")


def series_in(entries: Sequence[LogEntry], catalogue: Catalogue | None) -> dict[str, list[float]]:
    """Lines that differ only in their numbers belong together, and each of their numbers is a series."""
    series: dict[str, list[float]] = defaultdict(list)
    transcript, numbers = Transcript(catalogue), []
    for source, index, value in entries:
        for part in transcript.take(value, (source, index)):
            if isinstance(part, int | float):
                numbers.append(float(part))
            elif isinstance(part, str):
                pattern = _NUMBER.sub("#", " ".join(part.split())) if catalogue else "printed"
                for place, number in enumerate(numbers, 1):
                    series[f"{pattern}  (number {place})" if len(numbers) > 1 else pattern].append(number)
                numbers = []
    return dict(sorted(series.items(), key=lambda pair: -len(pair[1]))[:MOST_SERIES])


def as_png(series: Mapping[str, Sequence[float]]) -> bytes:
    image = Image.new("RGB", (WIDTH, STRIP * len(series)), "white")
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(15)
    for place, (title, values) in enumerate(series.items()):
        _draw_strip(pen, place * STRIP, title, values)
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("Software", MAKER)
    image.save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def is_plot(data: bytes) -> bool:
    return data.startswith(b"\x89PNG") and MAKER.encode() in data[:200]


def _draw_strip(pen: ImageDraw.ImageDraw, y: int, title: str, values: Sequence[float]) -> None:
    top, bottom, right, low, high = y + TOP, y + STRIP - BOTTOM, WIDTH - RIGHT, min(values), max(values)

    def height(value: float) -> float:
        return bottom - ((value - low) / (high - low) if high > low else 0.5) * (bottom - top)

    pen.text((LEFT, top - 6), title, "black", anchor="ld")
    for value in {low, (low + high) / 2, high}:
        pen.line((LEFT, height(value), right, height(value)), "#dddddd")
        pen.text((LEFT - 6, height(value)), f"{value:g}", "black", anchor="rm")
    pen.text((LEFT, bottom + 6), "1", "black", anchor="ma")
    pen.text((right, bottom + 6), str(len(values)), "black", anchor="ma")
    step = (right - LEFT) / max(len(values) - 1, 1)
    points = [(LEFT + count * step, height(value)) for count, value in enumerate(values)]
    pen.line(points, "#1565c0", width=2)
    for point in points if step > 6 else ():
        pen.circle(point, 3, "#1565c0")
