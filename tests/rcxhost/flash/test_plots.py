import io

from PIL import Image

from rcxc.output import Catalogue, Field
from rcxhost.flash.plots import STRIP, as_png, is_plot, series_in
from rcxhost.link.downloads.queries import LogEntry


def test_each_number_of_a_line_is_a_series_with_a_strip_of_its_own():
    catalogue = Catalogue((("left ", Field(), " right ", Field(), "\n"),), -7, {})
    log = [(0, -7), (0, 0), (1, 10), (1, -20), (0, 0), (1, 11), (1, 25)]
    series = series_in([LogEntry(None, *entry) for entry in log], catalogue)
    assert series == {"left # right #  (number 1)": [10, 11], "left # right #  (number 2)": [-20, 25]}
    picture = as_png(series)
    assert Image.open(io.BytesIO(picture)).height == 2 * STRIP and is_plot(picture)


def test_without_its_program_a_log_is_one_series():
    assert series_in([LogEntry(None, 0, value) for value in (5, 5)], None) == {"printed": [5, 5]}
