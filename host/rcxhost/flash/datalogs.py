"""The datalog as CSV, and the copies that are kept of those that a flash deletes."""

import tempfile
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from rcxc.errors import UserError
from rcxc.formats.opcodes import Source
from rcxc.output import Catalogue, Transcript, as_text
from rcxhost.flash.options import Options
from rcxhost.flash.settings import state_folder
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.queries import LogEntry

SHORT_LOG = 300  # So many entries are saved without a question.
SOURCE_NAMES = {
    Source.VARIABLE: "variable",
    Source.TIMER: "timer",
    Source.SENSOR_VALUE: "sensor",
    Source.WATCH: "watch",
    None: "unknown",
}


def as_csv(entries: Sequence[LogEntry]) -> str:
    rows = ["entry,source,number,value\n"]
    for position, (source, number, value) in enumerate(entries, 1):
        number += source is Source.SENSOR_VALUE  # Sensors count from 1, as on the brick's case.
        rows.append(f"{position},{SOURCE_NAMES[source]},{number},{as_text(value)}\n")
    return "".join(rows)


def as_lines(entries: Sequence[LogEntry], catalogue: Catalogue | None) -> str:
    transcript = Transcript(catalogue)
    parts = [part for source, number, value in entries for part in transcript.take(value, (source, number))]
    return "".join(f"{line}\n" for line in (*parts, *transcript.finish()) if isinstance(line, str))


def save_copy(entries: Sequence[LogEntry]) -> Path:
    folder, prefix = state_folder() / "datalogs", f"{datetime.now():%Y-%m-%d-%H%M%S}-"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", dir=folder, prefix=prefix, suffix=".csv", delete=False
        ) as file:
            file.write(as_csv(entries))
    except OSError as error:
        raise UserError(
            f"cannot keep a copy of the datalog in {folder}: {error.strerror}",
            "make that folder writable, or fetch the log with 'rcxpy datalog' and flash with --clear",
        ) from error
    return Path(file.name)


def rescue(
    visit: Visit, options: Options, count: int, seconds_each: float, fetch: Callable[[], Sequence[LogEntry]]
) -> None:
    """Save a log that is about to be deleted, unless a person would rather not wait."""
    question = (
        f"The old datalog must go, and saving its {count} entries takes {count * seconds_each:.0f} s. "
        "Delete it unsaved?"
    )
    if not count or options.is_rehearsal:
        return
    if not (options.is_attended and count > SHORT_LOG and visit.reporter.confirm(question)):
        visit.reporter.note(f"the old datalog must go; fetching its {count} entries first")
        visit.reporter.note(f"the old datalog is saved as {save_copy(fetch())}")
