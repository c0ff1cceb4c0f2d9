"""The game as its players and its operator use it, in Chromium."""

import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from rcxc.targets import Target
from rcxhost.games.hammer.page.site import HammerSite
from rcxhost.games.hammer.roster import SimonSettings
from rcxhost.games.registry import load_roster
from rcxhost.live.programs import build_robots
from rcxhost.stock import stock_folder
from rcxhost.web.scores import HighScores, League
from rcxhost.web.server import Access, Server
from tests.rcxhost.games.hammer.page.live import wait_for
from tests.rcxhost.games.hammer.sim.rigs import roster_on
from tests.rcxhost.web.browser import PHONE, lan_on_loopback, reach

pytestmark = pytest.mark.needs("chromium")

MARKUP = "<img src=x onerror=alert(1)>"
# Notes the pitch of each sound that is played.
LISTEN = """
window.pitches = [];
const set = AudioParam.prototype.setValueAtTime;
AudioParam.prototype.setValueAtTime = function (value, time) {
  if (value > 1) pitches.push(value);
  return set.call(this, value, time);
};
"""


def test_a_match_by_keyboard_to_a_high_score_whose_name_holds_markup(start_game, open_page):
    game = start_game(bugs=0)
    page = open_page(game.server.url)
    expect(page.locator(".keys")).to_contain_text("Space")
    page.keyboard.press("Enter")
    reach(page, "play")
    expect(page.locator("#stage")).to_have_text("PLAY!")
    page.keyboard.down("ArrowLeft")
    page.keyboard.down("Space")
    wait_for(lambda: game.wheels("hammer") == (-8, 8) and game.rig.arena.robots["hammer"].arm > 0)
    page.keyboard.up("ArrowLeft")
    page.keyboard.up("Space")
    wait_for(lambda: game.wheels("hammer") == (0, 0))

    def strike():
        game.face_lit_target()
        page.keyboard.press("Space")
        page.wait_for_timeout(500)
        return game.display["score"]

    wait_for(strike)
    game.call(lambda: setattr(game.rig.game.match, "seconds", 239.5))
    reach(page, "final")
    score = game.display["score"]
    expect(page.locator("#announcement")).to_contain_text(f"GAME OVERTime is up!Final score {score}")
    expect(page.get_by_placeholder("Your name")).to_be_focused()
    page.keyboard.type(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".scores .name")).to_have_text(MARKUP)
    operator = open_page(game.server.operators_url)
    expect(operator.locator(".scores .name")).to_have_text(MARKUP)
    assert page.locator("img").count() == operator.locator("img").count() == 0
    (entry,) = HighScores(game.scores_path, pytest.fail).ranking(League("timed", "normal", 240, True))
    assert (entry.name, entry.score) == (MARKUP, score)
    assert game.display["stage"] == "final"


def test_two_players_at_one_keyboard_and_with_gamepads(start_game, open_page):
    game = start_game(hammers=2, bugs=0)
    first, second = game.display["steerable"]
    game.play()
    page = open_page(game.server.url)
    for key in ("ArrowRight", "KeyA", "KeyF"):
        page.keyboard.down(key)
    wait_for(lambda: (game.wheels(first), game.wheels(second)) == ((8, -8), (-8, 8)))
    wait_for(lambda: game.rig.arena.robots[second].arm > 0)
    game.hit()
    expect(page.locator(".score")).to_have_text(["0", "10"])
    page.evaluate("dispatchEvent(new Event('blur'))")
    wait_for(lambda: game.wheels(first) == game.wheels(second) == (0, 0))

    page.evaluate("""() => {
      const pads = [{ axes: [0.1, -0.9], buttons: [{ pressed: true }] }, null, { axes: [1, 0], buttons: [] }];
      navigator.getGamepads = () => pads;
    }""")
    wait_for(lambda: (game.keys(first), game.keys(second)) == (["up", "action"], ["right"]))
    page.evaluate("() => { navigator.getGamepads = () => []; }")
    wait_for(lambda: game.keys(first) == game.keys(second) == [])


def test_force_start_and_force_end_with_a_robot_that_does_not_answer(start_game, open_page):
    game = start_game()
    page, operator = open_page(game.server.url), open_page(game.server.operators_url)
    operator.locator("[data-fault=switched_off]").get_by_text("bug1").click()
    operator.click("#start")
    expect(page.locator("#missing")).to_have_text("Waiting for bug1")
    expect(page.locator("#stage")).to_have_text("GET READY")
    expect(operator.locator("#problems")).to_contain_text("bug1")
    operator.click("#force_start")
    reach(page, "play")
    operator.click("#pause")
    expect(page.locator("#stage")).to_have_text("PAUSED")
    operator.click("#end")
    expect(page.locator("#missing")).to_have_text("Counting the hits of bug1")
    operator.click("#force_end")
    expect(page.locator("#missing")).to_have_text("Hits may be missing from bug1")
    expect(page.locator("#result")).to_have_text("Score so far 0")


def test_a_reload_in_mid_game_releases_the_keys_and_keeps_the_match(start_game, open_page):
    game = start_game(bugs=0)
    game.play()
    game.hit()
    page = open_page(game.server.url)
    page.keyboard.down("ArrowLeft")
    wait_for(lambda: game.wheels("hammer") == (-8, 8))
    page.reload()
    expect(page.locator(".score")).to_have_text("10")
    wait_for(lambda: game.wheels("hammer") == (0, 0))
    page.keyboard.down("ArrowRight")
    wait_for(lambda: game.wheels("hammer") == (8, -8))
    assert (game.display["match"], game.display["stage"]) == (1, "play")


def test_a_dropped_connection_releases_the_keys_and_comes_back(start_game, open_page):
    game = start_game(bugs=0)
    game.play()

    def site():
        return HammerSite(game.session, game.scores_path, print)

    with Server(site(), Access(), 0) as server:
        page = open_page(server.url)
        page.keyboard.down("ArrowLeft")
        wait_for(lambda: game.keys("hammer") == ["left"])
    wait_for(lambda: game.keys("hammer") == [])
    expect(page.locator(".offline")).to_contain_text("does not answer")
    with Server(site(), Access(), server.port):
        page.wait_for_selector("body[data-connected]")
        page.keyboard.down("ArrowUp")
        wait_for(lambda: game.keys("hammer") == ["up"])
        expect(page.locator(".offline")).to_be_hidden()


def test_the_operator_steers_sets_and_flashes(start_game, open_page):
    game = start_game()
    page = open_page(game.server.operators_url)
    bug = page.locator("tr[data-robot=bug1]")
    expect(bug.locator(".reply")).to_contain_text("s ago")
    game.call(lambda: game.rig.table.box.set_pressed(3, True))
    expect(page.locator("#targets .pressed .lamp")).to_have_text("3")
    page.get_by_role("button", name="Hard").click()
    page.locator("#bugs").get_by_text("bug1").click()
    page.fill("[name=refresh_ms]", "250")
    page.keyboard.press("Tab")
    wait_for(lambda: game.rig.game.link.timings.refresh_ms == 250)
    wait_for(lambda: (game.display["difficulty"], game.display["steerable"]) == ("hard", ["hammer", "bug1"]))
    bug.get_by_text("Flash").click()
    expect(page.locator("#log [data-kind=flash]").first).to_contain_text("bug1: ")
    bug.get_by_text("Steer").click()
    page.keyboard.down("ArrowLeft")
    expect(bug.locator("kbd.held")).to_have_text("←")
    wait_for(lambda: game.wheels("bug1")[0] < 0 < game.wheels("bug1")[1])
    page.close()
    wait_for(lambda: game.rig.game.operator_steers is None)


def test_a_phone_steers_and_strikes_at_once_but_is_no_operator(start_game, open_page):
    game = start_game(hammers=2, bugs=0, access=lan_on_loopback())
    second = game.display["steerable"][1]
    link = game.server.players_urls[0]
    phone = open_page(link, **PHONE)
    assert "key" not in phone.url
    phone.get_by_role("button", name=second).tap()
    phone.reload()
    expect(phone.locator("#robots [aria-pressed=true]")).to_have_text(second)
    stick, action = phone.locator("#stick").bounding_box(), phone.locator("#action").bounding_box()
    thumbs = [
        {"id": 1, "x": stick["x"] + 0.75 * stick["width"], "y": stick["y"] + 0.25 * stick["height"]},
        {"id": 2, "x": action["x"] + action["width"] / 2, "y": action["y"] + action["height"] / 2},
    ]
    screen = phone.context.new_cdp_session(phone)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": thumbs})
    wait_for(lambda: game.keys(second) == ["up", "right", "action"])
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    wait_for(lambda: game.keys(second) == [])
    phone.goto(link.replace("/pad", "/operator"))
    expect(phone.locator("#locked")).to_be_visible()
    phone.goto(link + "0")
    expect(phone.locator(".offline")).to_contain_text("no key, or an old one")


def test_the_memory_game_has_tones_that_can_be_muted(start_game, open_page):
    game = start_game(replace(roster_on(bugs=0), simon=SimonSettings(answer_seconds=600)))
    page = open_page(game.server.url)
    page.evaluate(f"() => {{ {LISTEN} }}")
    page.get_by_role("button", name="Memory game").click()
    page.click("#start")
    expect(page.locator("#stage")).to_have_text("YOUR TURN!")
    expect(page.locator("#round")).to_have_text("Round 1 of 8")
    sequence = game.rig.game.match.targets.sequence
    assert (330, 392, 440, 523)[sequence[0] - 1] == page.evaluate("pitches.at(-1)")
    page.keyboard.press("KeyM")
    page.evaluate("pitches.length = 0")
    game.hit(sequence[0])
    expect(page.locator("#round")).to_have_text("Round 2 of 8")
    expect(page.locator("#stage")).to_have_text("YOUR TURN!")
    game.hit(sequence[1])
    expect(page.locator(".outcome")).to_have_text("That was the wrong target!")
    assert page.evaluate("pitches") == []
    page.reload()
    expect(page.locator("#mute")).to_have_text("Sound: off")


def test_with_no_arena_a_dead_player_respawns_and_then_leaves(start_game, open_page):
    game = start_game(bugs=0, respawn=True, dead_seconds=1).hide_arena()
    game.play()
    page = open_page(game.server.url)
    expect(page.locator("#lamps .lit")).to_have_count(1)
    expect(page.locator("#arena")).to_be_hidden()
    for key, life in (("Space", "alive"), ("Backspace", "left")):
        game.call(lambda: game.rig.game.match.bump("hammer", 100))
        expect(page.locator(".fate p")).to_have_text("Ready to come back?")
        expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "0")
        page.keyboard.press(key)
        wait_for(lambda life=life: game.display["players"][0]["life"] == life)
    expect(page.locator(".outcome")).to_have_text("Everyone has left")


def test_saving_a_module_shows_its_errors_and_then_reflashes(start_game, open_page, tmp_path):
    folder = shutil.copytree(stock_folder(), tmp_path / "robots")
    roster = load_roster(folder / "game.toml").choose(Target.DIRECT)
    roster = replace(roster, robots=roster.robots[:1])
    game = start_game(roster, build_robots(roster))
    page = open_page(game.server.url)
    before, chassis = game.rig.artifacts["hammer"].image, folder / "chassis.py"
    source = chassis.read_text(encoding="utf-8")
    chassis.write_text(source + "nonsense()\n", encoding="utf-8")
    line = source.count("\n") + 1
    expect(page.locator("#build .error")).to_have_text(re.compile(rf"chassis.py:{line}:1: error: .*nonsense"))
    chassis.write_text(source + "print(7)\n", encoding="utf-8")
    expect(page.locator("#build")).to_have_text("rebuilt for the next match: hammer")
    wait_for(lambda: game.rig.artifacts["hammer"].image != before)

    operator = open_page(game.server.operators_url)
    fault = "from rcx import battery; print(1 // (battery.voltage() // 30000))\n"
    chassis.write_text(source + fault, encoding="utf-8")
    expect(page.locator("#stopped")).to_contain_text(f"chassis.py:{line}:")
    expect(operator.locator(".state")).to_have_text("stopped")
    game.send("fault", name="tower")
    expect(operator.locator("#problems")).to_contain_text("unplugged")
    chassis.write_text(source, encoding="utf-8")
    expect(operator.locator("#flashing")).to_have_text("New programs wait for a tower: hammer")
    game.send("fault", name="tower", on=False)
    expect(page.locator("#stopped")).to_be_empty()
