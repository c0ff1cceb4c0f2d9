"""Naming a score, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.rcxhost.web.browser import PHONE, reach

pytestmark = pytest.mark.needs("chromium")


def test_two_players_type_their_names_in_turn_and_no_key_of_the_match_gets_in(start_game, open_page):
    game = start_game(hammers=2, bugs=0).hide_arena()
    page = open_page(game.server.url)
    page.keyboard.down("KeyW")
    page.clock.install()
    page.clock.pause_at(4e9)  # The page's timers move only when the test says so.
    game.finish(hammer=20, hammer2=10)
    fields = page.get_by_placeholder("Your name")
    expect(fields).to_have_count(2)
    for key in ("f", "a", "Enter", "Space", "m", "f"):
        page.clock.fast_forward(600)
        page.keyboard.press(key)
        expect(fields.first).to_be_hidden()
    page.clock.fast_forward(1000)
    assert fields.first.evaluate("field => field.checkVisibility() && field === document.activeElement")
    page.keyboard.down("KeyW")  # Still held, so it repeats.
    page.keyboard.up("KeyW")
    page.keyboard.type("Samantha")
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.type("fred p\n")
    expect(page.locator(".scores .name")).to_have_text(["Samantha", "fred p"])
    expect(page.locator("#mute")).to_have_text("Sound: on")
    assert (game.display["match"], game.display["stage"]) == (1, "final")
    page.keyboard.press("Enter")
    game.reach("play")


def test_a_name_can_be_passed_over_and_a_stray_click_loses_no_letter(start_game, open_page):
    game = start_game(hammers=3, bugs=0).hide_arena()
    game.finish(hammer=30, hammer2=20, hammer3=10)
    page = open_page(game.server.url)
    expect(page.get_by_placeholder("Your name").first).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    page.click("#time")
    page.keyboard.type("max\n")
    expect(page.locator(".scores .name")).to_have_text(["hammer's driver", "hammer2's driver", "max"])
    page.keyboard.press("Enter")
    game.reach("play")


def test_a_typed_name_is_saved_whoever_starts_the_next_match(start_game, open_page):
    game = start_game(hammers=2, bugs=0).hide_arena()
    game.finish(hammer=20, hammer2=10)
    page, phone = open_page(game.server.url), open_page(f"{game.server.url}pad#hammer2", **PHONE)
    page.get_by_placeholder("Your name").first.fill("Ada")
    phone.get_by_placeholder("Your name").fill("Bo")
    page.click("#start")
    reach(page, "play")
    expect(phone.locator("#stage")).to_have_text("PLAY!")
    game.send("force_end")
    expect(page.locator(".scores .name")).to_have_text(["Ada", "Bo"])


def test_a_double_click_on_save_saves_once_and_presses_nothing_else(start_game, open_page):
    game = start_game(bugs=0).hide_arena()
    game.finish(hammer=20)
    page = open_page(game.server.url)
    page.get_by_placeholder("Your name").fill("Ada")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator(".scores .name")).to_have_text("Ada")
    page.hover("#start")  # As if the card's shrinking had put it under the second click.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Hard").click()
    expect(page.locator(".league")).to_contain_text("Hard")
    assert (game.display["match"], page.locator(".toast").count()) == (1, 0)
