import asyncio
import json
import shutil
from dataclasses import replace

import aiohttp
import pytest

from rcxhost.games.hammer.roster import Points
from rcxhost.web.scores import HighScores, League
from tests.rcxhost.games.hammer.page.live import PATIENCE, RELEASE_1_SCORES, wait_for
from tests.rcxhost.games.hammer.sim.rigs import roster_on
from tests.rcxhost.web.browser import lan_on_loopback

OPERATORS_MESSAGES = [
    *({"type": type} for type in ("start", "force_start", "pause", "end", "force_end", "lamp_test", "steer")),
    {"type": "difficulty", "difficulty": "easy"},
    {"type": "mode", "mode": "free"},
    {"type": "player", "robot": "bug1", "is_player": True},
    {"type": "timing", "name": "refresh_ms", "value": 100},
    {"type": "flash", "robot": "bug1"},
    {"type": "fault", "name": "loss"},
    {"type": "remove_score", "id": "any"},
]


def exchange(game, messages, key=""):
    """All that a page hears, up to a snapshot that follows the refusal of its last message."""

    async def run():
        url = f"http://127.0.0.1:{game.server.port}/ws?key={key}"
        async with asyncio.timeout(PATIENCE), aiohttp.ClientSession() as http, http.ws_connect(url) as page:
            for message in [*messages, {"type": "press", "robot": "last", "keys": {"up": True}}]:
                await page.send_json(message)
            heard = []
            while (
                not any(m.get("message", "").startswith("last ") for m in heard)
                or heard[-1]["type"] != "snapshot"
            ):
                heard.append(await page.receive_json())
            return heard

    return asyncio.run(run())


def refusals(heard):
    return [message["message"] for message in heard if message["type"] == "refused"][:-1]


def finish(game, hits):
    game.play()
    for _ in range(hits):
        game.hit()
    game.send("force_end")
    return latest(game)


def latest(game):
    def view():
        heard = exchange(game, [])[-1]
        return heard["scores"] if heard["scores"]["match"] == game.rig.game.matches else None

    return wait_for(view)


def stored(game, difficulty="normal"):
    league = League("timed", difficulty, 240, True)
    return [(entry.name, entry.score) for entry in HighScores(game.scores_path, pytest.fail).ranking(league)]


def test_a_player_can_neither_do_nor_see_what_is_the_operators(start_game):
    access = lan_on_loopback()
    game = start_game(access=access)
    heard = exchange(game, OPERATORS_MESSAGES, access.players_key)
    assert refusals(heard) == ["only the operator can do that"] * len(OPERATORS_MESSAGES)
    assert set(heard[-1]) == {"type", "display", "scores", "arena"}
    assert access.operators_key not in json.dumps(heard)
    assert game.display["stage"] == "waiting"


def test_a_score_is_kept_with_no_name_and_then_named_once(start_game):
    game = start_game()
    (row,) = finish(game, hits=2)["latest"]
    assert stored(game) == [("", 20)]
    attempts = [
        {"type": "name", "id": "made up", "name": "Eve"},
        {"type": "name", "id": row["id"], "name": 7},
        {"type": "name", "id": row["id"], "name": "Ada", "score": 9999},
        {"type": "name", "id": row["id"], "name": "Ada"},
        {"type": "name", "id": row["id"], "name": "Eve"},
    ]
    assert len(refusals(exchange(game, attempts))) == 3
    wait_for(lambda: stored(game) == [("Ada", 20)])
    assert finish(game, hits=0)["latest"] == []
    exchange(game, [{"type": "remove_score", "id": row["id"]}])
    wait_for(lambda: stored(game) == [])


def test_a_score_counts_for_the_easiest_level_at_which_points_were_won(start_game):
    game = start_game()
    game.send("difficulty", difficulty="easy")
    game.play()
    game.hit()
    game.send("difficulty", difficulty="hard")
    game.send("force_end")
    assert latest(game)["league"]["difficulty"] == "easy"
    assert (stored(game, "easy"), stored(game, "hard")) == ([("", 10)], [])


def test_the_scores_of_release_1_stay_in_their_list_and_other_points_get_their_own(start_game, tmp_path):
    shutil.copy(RELEASE_1_SCORES, tmp_path / "scores.sqlite")
    generous = finish(start_game(replace(roster_on(bugs=0), points=Points(target=500))), hits=1)
    usual = finish(start_game(bugs=0), hits=1)
    assert generous["league"]["rules"] == "points.target = 500"
    assert [row["score"] for row in generous["best"]] == [500]
    assert [row["score"] for row in generous["earlier"]] == [120, 45, 45]
    assert [row["score"] for row in usual["best"]] == [120, 45, 45, 10]
    assert usual["earlier"] == []


def test_free_drive_has_no_high_scores(start_game):
    assert finish(start_game(mode="free"), hits=1)["best"] == []


def test_a_score_that_could_not_be_written_is_tried_again_at_the_end(start_game):
    game = start_game(bugs=0)
    game.scores_path.mkdir()
    assert "not being saved" in finish(game, hits=1)["warning"]
    game.scores_path.rmdir()
    game.close()
    assert stored(game) == [("", 10)]
