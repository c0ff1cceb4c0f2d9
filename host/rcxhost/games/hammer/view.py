"""The game as plain data, ready for JSON: all that a display or an operator's view shows."""

from typing import Any

from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.players import Life, Player
from rcxhost.games.hammer.roster import BUGS, Role
from rcxhost.games.hammer.targets import Simon
from rcxhost.live import views


def display_view(game: Game) -> dict[str, Any]:
    match = game.match
    return views.display_view(game) | {
        "mode": match.mode.value,
        "next_mode": game.mode.value,
        "difficulty": game.difficulty.value,
        "seconds": round(match.seconds, 1),
        "time_limit": match.time_limit,
        "outcome": match.outcome,
        "score": match.score,
        "target_hits": match.target_hits,
        "bug_hits": sum(match.bug_hits.values()),
        "full_health": game.roster.game.health if match.health_counts else None,
        "players": [_player_view(p) | {"team": game.teams_in_match[p.name]} for p in match.players.values()],
        "teams": views.team_scores(game, {p.name: p.score for p in match.players.values()}),
        "lamps": sorted(game.lamps),
        "simon": match.targets.view() if isinstance(match.targets, Simon) else None,
    }


def operator_view(game: Game) -> dict[str, Any]:
    view = views.operator_view(game)
    for robot in view["robots"]:
        robot["hits"] = game.match.bug_hits.get(robot["name"])
        robot["role"] = shown_role(robot["role"])
    return view | {"can_test_lamps": game.can_test_lamps}


def shown_role(role: str) -> str:
    """To the pages, a hunter is a bug."""
    return Role.BUG if role in BUGS else role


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
