"""Why a brick cannot take a program, and what to do about it."""

from collections.abc import Iterator

from rcxc.errors import UserError
from rcxc.formats.limits import LOW_BATTERY_MV
from rcxhost.link.firmware_image import PASSWORD, FirmwareImage, Release
from rcxhost.link.towers import Tower, TowerKind
from rcxhost.platforms import FIRMWARES, PUBLISHED, Firmware

WEAK_BATTERY_MV = 6800  # At rest. Under load it then sags to where the firmware cuts the motors.
STRAY_BYTES = 12
AIM = "switch the brick on, put it 10-30 cm from the tower, facing it, and shade both from bright light"
SILENT = " or ".join(
    row.target if row.is_firmware else row.label
    for row in reversed(FIRMWARES.values())
    if not row.is_interruptible
)
UNTRIED = (
    "a native program has yet to be tried on a real brick: On-Off with Prgm, or a battery change, erases it"
)
STOP_PROGRAM = (
    f"a brick is silent while a {SILENT} program is running, so stop that: switch it off and on again"
)
LEAVE_BRICKOS = "brickOS never answers: hold Prgm and press On-Off to remove it"


def no_answer(tower: Tower, needed: Firmware | None) -> UserError:
    if tower.kind is TowerKind.SERIAL and not tower.bytes_heard:
        return UserError(
            f"silence on {tower.name}: no brick answers, and there is not even an echo from a tower",
            "check the port, the tower's cable and its 9 V battery; "
            f"if your tower never echoes, {AIM}, and stop any {SILENT} program that is running; "
            f"{LEAVE_BRICKOS}",
        )
    if tower.stray_bytes >= STRAY_BYTES:
        return UserError(
            f"the tower on {tower.name} hears infrared, but no brick answers",
            f"{STOP_PROGRAM}; switch other bricks off, and shade the tower from bright light; "
            f"{LEAVE_BRICKOS}",
        )
    if tower.kind is TowerKind.SERIAL and not tower.has_echoed:
        return UserError(
            f"the echo on {tower.name} is garbled, and no brick answers",
            f"check that a tower is on this port, and its 9 V battery; {AIM}",
        )
    echo = "echoes" if tower.has_echoed else "is there"
    message = f"the tower on {tower.name} {echo}, but no brick answers"
    if needed in PUBLISHED and not PUBLISHED[needed].is_interruptible:
        return UserError(
            f"{message}; a {needed.label} program may still be running",
            f"{STOP_PROGRAM}; otherwise {AIM}; {LEAVE_BRICKOS}",
        )
    return UserError(message, f"{AIM}; {STOP_PROGRAM}; {LEAVE_BRICKOS}")


def describe_misfit(release: Release, needed: Firmware | None, user: str) -> str:
    """Why `user` cannot work with this firmware."""
    if release.firmware is Firmware.NONE:
        return "the brick has no firmware, as happens after a battery change"
    if release.firmware is needed or needed is None:
        return (
            f"the brick's firmware is too old: it has {release}, and {user} needs {_oldest(release)} or newer"
        )
    return f"the brick has the wrong kind of firmware: {user} needs {needed.label}, and it has {release}"


def doubts_about(image: FirmwareImage) -> Iterator[str]:
    """What to know before a brick is erased for this."""
    if image.release is None:
        yield (
            f"{image.name} is {image.label}, which may run no programs of ours. If the brick then answers "
            f"nothing, take its batteries out to erase it; {LEAVE_BRICKOS}"
        )
    elif not image.release.is_usable:
        oldest = _oldest(image.release)
        yield f"{image.name} is {image.label}, which is too old: our programs need {oldest} or newer"
    if PASSWORD not in image.data:
        yield f"{image.name} lacks the text '{PASSWORD.decode()}', so a real brick will not start it"


def _oldest(release: Release) -> Release:
    return release._replace(version=release.firmware.platform.oldest_version)


def where_to_get(needed: Firmware | None) -> str:
    kinds = PUBLISHED if needed is None else [needed]
    return "; ".join(f"{kind.label} is {kind.platform.published_at}" for kind in kinds)


def unusable_firmware(release: Release, needed: Firmware | None, user: str) -> UserError:
    return UserError(
        describe_misfit(release, needed, user),
        f"install it with 'rcxpy firmware FILE': {where_to_get(needed)}",
    )


def weak_battery(millivolts: int) -> UserError | None:
    if millivolts >= WEAK_BATTERY_MV:
        return None
    return UserError(
        f"the brick's battery is weak: {millivolts / 1000:.1f} V, and the motors stop at "
        f"{LOW_BATTERY_MV / 1000:.1f} V",
        "change the batteries with the brick off, and quickly, or it loses its firmware",
    )
