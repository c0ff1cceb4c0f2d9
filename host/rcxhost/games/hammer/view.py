"""The game as plain data, ready for JSON: all that a display or an operator's view shows."""

import math
from typing import Any

from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.players import Life, Player
from rcxhost.games.hammer.targets import Simon
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.proxy import Proxy


def display_view(game: Game) -> dict[str, Any]:
    match = game.match
    return {
        "stage": game.stage.value,
        "match": game.matches,
        "mode": match.mode.value,
        "next_mode": game.mode.value,
        "difficulty": game.difficulty.value,
        "countdown": round(game.flow.countdown, 1) if game.stage is Stage.GET_READY else None,
        "missing": [proxy.name for proxy in game.flow.missing],
        "seconds": round(match.seconds, 1),
        "time_limit": match.time_limit,
        "outcome": match.outcome,
        "score": match.score,
        "target_hits": match.target_hits,
        "bug_hits": sum(match.bug_hits.values()),
        "full_health": game.roster.game.health if match.health_counts else None,
        "players": [_player_view(player) for player in match.players.values()],
        "steerable": list(game.hands),
        "lamps": sorted(game.lamps),
        "simon": match.targets.view() if isinstance(match.targets, Simon) else None,
    }


def operator_view(game: Game) -> dict[str, Any]:
    return {
        "protocol": game.roster.game.protocol.value,
        "can_test_lamps": game.can_test_lamps,
        "timings": game.link.timings.model_dump(),
        "steering": game.operator_steers.name if game.operator_steers else None,
        "robots": [_robot_view(game, proxy) for proxy in game.proxies],
        "problems": [problem._asdict() for problem in game.problems.current],
    }


def _player_view(player: Player) -> dict[str, Any]:
    dead_for = player.settings.dead_seconds - player.dead_for
    return {
        "robot": player.name,
        "role": "hammer" if player.is_hammer else "bug",
        "score": player.score,
        "health": player.health,
        "life": player.life.value,
        "dead_seconds_left": round(max(0.0, dead_for), 1) if player.life is Life.DEAD else None,
    }


def _robot_view(game: Game, proxy: Proxy) -> dict[str, Any]:
    hand = game.operator_hand if proxy is game.operator_steers else game.hands.get(proxy.name)
    report = proxy.report
    return {
        "name": proxy.name,
        "number": proxy.number,
        "role": proxy.robot.role,
        "target": proxy.robot.target.value,
        "is_player": proxy.name in game.hands,
        "keys": [key for key, is_held in hand.keys if is_held] if hand else [],
        "quality": round(proxy.quality, 2) if proxy.requests else None,
        "last_reply": None if math.isinf(proxy.heard_at) else round(max(0.0, game.now - proxy.heard_at), 1),
        "phase": report.phase.name.lower() if report else None,
        "condition": report.condition.name.lower() if report else None,
        "hits": game.match.bug_hits.get(proxy.name),
    }
