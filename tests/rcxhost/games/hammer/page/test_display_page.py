"""What the display and the phones tell their players, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.rcxhost.web.browser import PHONE, lan_on_loopback, reach

pytestmark = pytest.mark.needs("chromium")


def test_the_display_pauses_and_ends_a_match_but_not_for_a_spectator(start_game, open_page):
    game = start_game(bugs=0, access=lan_on_loopback()).hide_arena()
    game.play()
    spectator = open_page(game.server.players_urls[0].replace("/pad", "/"))
    expect(spectator.locator("#interrupt")).to_be_hidden()
    spectator.close()
    page = open_page(game.server.url)
    page.get_by_role("button", name="Pause P").click()
    reach(page, "paused")
    page.keyboard.press("Enter")
    reach(page, "play")
    page.evaluate(
        "() => { navigator.getGamepads = () => [{ axes: [], buttons: { 9: { pressed: true } } }]; }"
    )
    page.get_by_role("button", name="Go on").click()
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator(".outcome")).to_have_text("The match was ended")


def test_the_list_of_scores_follows_the_menu_after_a_match(start_game, open_page):
    game = start_game(bugs=0).hide_arena()
    game.finish(hammer=20)
    page = open_page(game.server.url)
    page.get_by_role("button", name="Memory game").click()
    expect(page.locator(".league")).to_have_text("Memory game · Normal")
    page.get_by_placeholder("Your name").fill("Ada")
    page.keyboard.press("Enter")
    expect(page.locator(".naming")).to_have_count(0)
    expect(page.locator(".scores")).to_contain_text("Memory game · Normal1 hammer, 4 targetsNone yet")
    page.get_by_role("button", name="Timed game").click()
    expect(page.locator(".scores .name")).to_have_text("Ada")


def test_after_a_click_on_the_operators_link_enter_starts_the_match(start_game, open_page):
    game = start_game(bugs=0).hide_arena()
    page = open_page(game.server.url)
    with page.context.expect_page() as opened:
        page.dblclick("#to-operator")
    opened.value.close()
    page.keyboard.press("Enter")
    reach(page, "play")
    assert page.context.pages == [page]


def test_play_again_is_in_view_on_the_most_crowded_card(start_game, open_page):
    game = start_game(hammers=2, bugs=2, players=("bug1", "bug2"), access=lan_on_loopback()).hide_arena()
    for _ in range(2):
        game.finish(hammer=40, hammer2=30, bug1=20, bug2=10)
    page = open_page(game.server.url)
    expect(page.locator(".naming")).to_have_count(4)
    expect(page.locator(".scores li")).to_have_count(5)
    for width, height in ((1366, 650), (800, 600), (390, 700), (700, 390)):
        page.set_viewport_size({"width": width, "height": height})
        for part in ("#start", "#result", ".naming:last-child"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_bugs_player_is_told_how_to_score_and_who_has_won(start_game, open_page):
    game = start_game(players=("bug1",)).hide_arena()
    page, phone = open_page(game.server.url), open_page(f"{game.server.url}pad#bug1", **PHONE)
    for place in (page.locator("#announcement"), page.locator("[data-robot=bug1]"), phone.locator("#news")):
        expect(place).to_contain_text("Ram a hammer's bumper: +2")
    game.finish(hammer=10, bug1=12)
    expect(phone.locator("#news")).to_contain_text("bug1 wins!Score so far 10 : 12")
