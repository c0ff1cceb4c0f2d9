"""A floor at true scale: on sheets to print and tape together, or as one picture for a print shop."""

import io
import math
from itertools import product

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from rcxc.errors import UserError
from rcxhost.sim.world.floor import Floor
from rcxhost.sim.world.picture import MOST_PIXELS
from rcxhost.sim.world.shapes import Disc, Line, Point, Polygon

MM = 5  # Pixels.
METRE = 1000 * MM
PIXELS_PER_INCH = 25.4 * MM
PAPERS = {"a4": (210, 297), "a3": (297, 420), "letter": (216, 279)}  # Millimetres.
MARGIN = 12 * MM  # Printers leave a few millimetres blank, and the labels need the rest.
RULER = 100  # Millimetres.
MOST_SHEETS = 400
CREATOR = "rcxpy floor"


def as_sheets(floor: Floor, paper: str) -> tuple[bytes, int, int]:
    """A PDF, and its numbers of columns and rows. The paper lies whichever way takes fewer sheets."""
    whole = _size(floor)

    def counts(sheet: tuple[int, int]) -> list[int]:
        return [math.ceil(side / (room - 2 * MARGIN)) for side, room in zip(whole, sheet, strict=True)]

    short, long = (side * MM for side in PAPERS[paper])
    sheet = min((short, long), (long, short), key=lambda sheet: math.prod(counts(sheet)))
    columns, rows = counts(sheet)
    if columns * rows > MOST_SHEETS:
        message = f"this floor would take {columns * rows} sheets, and the limit is {MOST_SHEETS}"
        raise UserError(message, "use larger paper, or a smaller floor")
    file, (width, height) = io.BytesIO(), (side - 2 * MARGIN for side in sheet)
    for row, column in product(range(rows), range(columns)):
        left, top = column * width, row * height
        tile = _draw(floor, left, top, min(width, whole[0] - left), min(height, whole[1] - top))
        label = f"Row {row + 1} of {rows}, column {column + 1} of {columns}. Cut at the corner marks."
        # One page at a time, as all of them would not fit in memory.
        _framed(tile, sheet, label).save(
            file, "PDF", append=bool(row or column), resolution=PIXELS_PER_INCH, quality=90, creator=CREATOR
        )
    return file.getvalue(), columns, rows


def as_picture(floor: Floor) -> bytes:
    """A PNG that states its resolution."""
    width, height = _size(floor)
    if width * height > 4 * MOST_PIXELS:
        raise UserError("this floor is too large for one picture", "save it as a .pdf of several sheets")
    file, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Software", CREATOR)
    _draw(floor, 0, 0, width, height).save(file, "PNG", dpi=(PIXELS_PER_INCH,) * 2, pnginfo=notes)
    return file.getvalue()


def is_printed_floor(data: bytes) -> bool:
    return CREATOR.encode() in data or CREATOR.encode("utf-16-be") in data


def _size(floor: Floor) -> tuple[int, int]:
    return round(floor.width * METRE), round(floor.height * METRE)


def _draw(floor: Floor, left: int, top: int, width: int, height: int) -> Image.Image:
    """A part of the floor, in pixels from its top left corner."""
    whole_width, whole_height = _size(floor)
    if floor.picture is None:
        tile = Image.new("RGB", (width, height), floor.ground.colour)
    else:
        image = floor.picture.image
        across, down = image.width, image.height
        box = (
            *(left * across / whole_width, top * down / whole_height),
            *((left + width) * across / whole_width, (top + height) * down / whole_height),
        )
        tile = image.resize((width, height), Image.Resampling.BOX, box)
    pen = ImageDraw.Draw(tile)

    def pixel(point: Point) -> Point:
        return point[0] * METRE - left - 0.5, whole_height - point[1] * METRE - top - 0.5

    if floor.border:
        edges = (-left, -top, whole_width - left - 1, whole_height - top - 1)
        pen.rectangle(edges, outline="black", width=round(floor.border * METRE))
    for _, area, (colour, _) in floor.marks:
        if isinstance(area, Disc):
            pen.circle(pixel((area.x, area.y)), area.radius * METRE, colour)
        elif isinstance(area, Polygon):
            pen.polygon([pixel(corner) for corner in area.corners], colour)
        elif isinstance(area, Line):
            middle = (left + width / 2) / METRE, (whole_height - top - height / 2) / METRE
            for segment in area.near(*middle, math.hypot(width, height) / METRE).segments:
                ends = [pixel(end) for end in segment]
                pen.line(ends, colour, round(area.width * METRE))
                for end in ends:
                    pen.circle(end, area.width * METRE / 2, colour)
    return tile


def _framed(tile: Image.Image, size: tuple[int, int], label: str) -> Image.Image:
    sheet = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(3 * MM)
    for x, y in product((MARGIN - 1, MARGIN + tile.width), (MARGIN - 1, MARGIN + tile.height)):
        pen.line((x - 6 * MM, y, x + 6 * MM, y), "black")
        pen.line((x, y - 6 * MM, x, y + 6 * MM), "black")
    sheet.paste(tile, (MARGIN, MARGIN))
    start, y = MARGIN + 8 * MM, size[1] - MARGIN + 4 * MM
    pen.text((start, MARGIN - 2 * MM), label, "black", font, "ls")
    pen.line((start, y, start + RULER * MM - 1, y), "black", 3)
    pen.text(
        (start + (RULER + 2) * MM, y), f"This bar must be {RULER} mm: print at 100%.", "black", font, "lm"
    )
    return sheet
