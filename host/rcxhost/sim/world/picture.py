"""A floor from a picture, as people save them."""

import base64
import io
import warnings
from functools import cached_property
from pathlib import Path

from PIL import Image, ImageFilter, ImageOps, UnidentifiedImageError

from rcxc.errors import UserError
from rcxc.files import read_bounded
from rcxhost.sim.world.light import SPOT_RADIUS

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP")
LARGEST_FILE = 40_000_000
MOST_PIXELS = 64_000_000  # A phone's best camera gives 50 million.
KEPT_SIDE = 4096  # Pixels, for printing.
PAGE_SIDE = 1600
SAMPLE = 0.002  # Metres between the points at which the floor's darkness is kept,
MOST_SAMPLES = 4000  # unless that gives more than so many along a side.
SHRINK_HINT = "save it at a lower resolution: one pixel for each millimetre of the floor is plenty"


class Picture:
    """It is stretched over a floor of this size, with its top row farthest."""

    def __init__(self, path: Path, width: float, height: float) -> None:
        self.image = _open(path)
        columns, rows = (max(2, min(MOST_SAMPLES, round(side / SAMPLE))) for side in (width, height))
        grey = self.image.convert("L").resize((columns, rows), Image.Resampling.BOX)
        spot = [max(0.0, SPOT_RADIUS * density - 0.5) for density in (columns / width, rows / height)]
        self._levels = grey.filter(ImageFilter.BoxBlur(spot)).tobytes()
        self._columns, self._rows = columns, rows

    def darkness(self, across: float, up: float) -> float:
        """The mean over a sensor's spot, at shares of the width and the height."""
        columns, levels = self._columns, self._levels
        column, right = divmod(min(max(across * columns - 0.5, 0.0), columns - 1.001), 1)
        row, below = divmod(min(max((1 - up) * self._rows - 0.5, 0.0), self._rows - 1.001), 1)
        at = int(row * columns + column)
        upper = levels[at] + (levels[at + 1] - levels[at]) * right
        lower = levels[at + columns] + (levels[at + columns + 1] - levels[at + columns]) * right
        return 1 - (upper + (lower - upper) * below) / 255

    @cached_property
    def for_page(self) -> str:
        """A small JPEG, in base 64."""
        small, file = self.image.copy(), io.BytesIO()
        small.thumbnail((PAGE_SIDE, PAGE_SIDE))
        small.save(file, "JPEG", quality=85)
        return base64.b64encode(file.getvalue()).decode()


def _open(path: Path) -> Image.Image:
    data = read_bounded(path, LARGEST_FILE, "a picture")
    if len(data) > LARGEST_FILE:
        raise UserError(f"{path} is larger than a picture's limit of {LARGEST_FILE // 10**6} MB", SHRINK_HINT)
    try:
        # Pillow warns of large pictures, which have a limit here, and of damaged notes, which do no harm.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=FORMATS)  # This reads only the header.
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.draft(None, (KEPT_SIDE // 2, KEPT_SIDE // 2))
            ImageOps.exif_transpose(image, in_place=True)
            flat = _on_white(image)
    except Image.DecompressionBombError:
        message = f"{path} has more than a picture's limit of {MOST_PIXELS // 10**6} million pixels"
        raise UserError(message, SHRINK_HINT) from None
    except UnidentifiedImageError:
        raise UserError(f"{path} is not a picture that rcxpy can read", "save it as PNG or JPEG") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise UserError(f"the picture {path} is damaged: {error}", "save it again") from None
    return flat.resize((min(flat.width, KEPT_SIDE), min(flat.height, KEPT_SIDE)), Image.Resampling.BOX)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Sixteen bits of grey, which `convert` would clip and not scale.
        levels = [round(level / 257) for level in range(1 << 16)]
        if (clear := image.info.pop("transparency", None)) is not None:
            levels[clear] = 255
        image = image.convert("I").point(levels, "L")
    if not image.has_transparency_data:
        return image.convert("RGB")
    layer, paper = image.convert("RGBA"), Image.new("RGB", image.size, "white")
    paper.paste(layer, mask=layer)
    return paper
