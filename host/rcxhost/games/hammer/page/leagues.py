"""Which scores may be compared with each other."""

import json
from collections.abc import Collection

from rcxhost.games.hammer.roster import (
    BUGS,
    Difficulty,
    GameSettings,
    HammerRoster,
    Levels,
    Mode,
    Points,
    Role,
    SimonSettings,
)
from rcxhost.web.scores import League


def league_of(
    roster: HammerRoster,
    mode: Mode,
    difficulty: Difficulty,
    *,
    steered: Collection[str],
    has_box: bool,
    is_simulated: bool,
) -> League:
    steered_bugs = sum(robot.name in steered for robot in roster.robots if robot.role in BUGS)
    roaming = [robot.role for robot in roster.robots if robot.name not in steered]
    counts = {
        "hammer": sum(robot.role == Role.HAMMER for robot in roster.robots),
        "bug": roaming.count(Role.BUG),
        "hunter": roaming.count(Role.HUNTER),
        "steered bug": steered_bugs,
        "target": roster.game.targets if has_box else 0,
    }
    line_up = ", ".join(f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items() if n)
    seconds = roster.game.seconds if mode is Mode.TIMED else 0
    rules = ", ".join(_unusual_settings(roster, mode, difficulty, steered_bugs > 0))
    return League(mode.value, difficulty.value, seconds, is_simulated, rules, line_up or "guests only")


def _unusual_settings(
    roster: HammerRoster, mode: Mode, difficulty: Difficulty, are_bugs_steered: bool
) -> list[str]:
    """A setting that has no effect on this kind of match is left out, so that changing it splits no list."""
    points, health, level, simon = ["target"], ["health", "bump_damage", "respawn"], [], []
    if roster.game.respawn:
        health.append("dead_seconds")
    if mode is Mode.SIMON:
        simon = list(SimonSettings.model_fields)
        health = health if roster.simon.health_counts else []
        level = ["bug_power", "stun_seconds"] if roster.simon.bugs_roam or are_bugs_steered else []
    else:
        points += ["bug", "bump"] if are_bugs_steered else ["bug"]
        level = ["bug_power", "stun_seconds", "target_seconds"]
    tables = (
        ("points", roster.points, Points(), points),
        ("game", roster.game, GameSettings(), health),
        (f"difficulty.{difficulty}", roster.difficulty[difficulty], Levels()[difficulty], level),
        ("simon", roster.simon, SimonSettings(), simon),
    )
    # The text is stored and compared, so its order and spelling are part of the file's format.
    return [
        f"{name}.{key} = {json.dumps(getattr(table, key))}"
        for name, table, defaults, keys in tables
        for key in sorted(keys)
        if getattr(table, key) != getattr(defaults, key)
    ]
