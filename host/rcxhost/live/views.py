"""What the display and the operator see of any game that a `Director` runs, as plain data."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rcxhost.live.director import Director
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.proxy import Proxy


def display_view(game: Director) -> dict[str, Any]:
    return {
        "stage": game.stage.value,
        "match": game.matches,
        "countdown": round(game.flow.countdown, 1) if game.stage is Stage.GET_READY else None,
        "missing": [proxy.name for proxy in game.flow.missing],
        "steerable": list(game.hands),
    }


def team_scores(game: Director, scores: Mapping[str, int]) -> dict[str, int]:
    """The sums of the players' scores, the best team first."""
    sums: Counter[str] = Counter()
    for robot, score in scores.items():
        if team := game.teams_in_match[robot]:
            sums[team] += score
    return dict(sums.most_common())


def operator_view(game: Director) -> dict[str, Any]:
    return {
        "protocol": game.roster.game.protocol.value,
        "timings": game.link.timings.model_dump(),
        "steering": game.operator_steers.name if game.operator_steers else None,
        "robots": [_robot_view(game, proxy) for proxy in game.proxies],
        "problems": [problem._asdict() for problem in game.problems.current],
    }


def _robot_view(game: Director, proxy: Proxy) -> dict[str, Any]:
    hand = game.operator_hand if proxy is game.operator_steers else game.hands.get(proxy.name)
    report = proxy.report
    return {
        "name": proxy.name,
        "number": proxy.number,
        "role": proxy.robot.role,
        "target": proxy.robot.target.value,
        "is_player": proxy.name in game.hands,
        "team": game.teams[proxy.name],
        "keys": [key for key, is_held in hand.keys if is_held] if hand else [],
        "quality": round(proxy.quality, 2) if proxy.requests else None,
        "last_reply": None if math.isinf(proxy.heard_at) else round(max(0.0, game.now - proxy.heard_at), 1),
        "phase": report.phase.name.lower() if report else None,
        "condition": report.condition.name.lower() if report else None,
    }
