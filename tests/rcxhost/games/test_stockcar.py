import csv
import io

import pytest
from playwright.sync_api import expect

from bench.games import cars, play_cars
from rcx import Port
from rcx.carcodes import Bumper, Wear
from rcx.codes import PHASE, Phase, first_command
from rcxc.targets import Target
from rcxhost.games.kit.site import KitSite
from rcxhost.games.kit.table import SimulatedRig
from rcxhost.games.stockcar.rules import StockCars
from rcxhost.games.testing import Match
from rcxhost.live.session import Session
from rcxhost.sim.world import open_world
from rcxhost.testing import Robot
from rcxhost.web.server import Access
from rcxhost.web.server.running import Server
from tests.rcxhost.web.browser import PHONE, reach


def test_hits_slow_a_car_then_pull_it_aside_and_at_last_break_it():
    match, wear = Match(StockCars, ["ada", "bob"]), []
    for bumper, times in (
        (Bumper.REAR, 5),
        (Bumper.REAR, 1),
        (Bumper.RIGHT, 16),
        (Bumper.LEFT, 15),
        (Bumper.REAR, 1),
    ):
        match.count("ada", bumper, times)
        wear.append(match["ada"].command)
    assert wear == [Wear.FINE, Wear.SLOW, Wear.PULLS_RIGHT, Wear.PULLS_RIGHT, Wear.BROKEN]
    assert match.is_over and match.winner == "bob" and match["ada"].meter == 0
    assert match.said[-1] == "ada: broken down"


def test_when_time_is_up_the_least_damaged_wins_and_a_tie_goes_to_who_held_out_longer():
    match = Match(StockCars, ["ada", "bob", "cy"], seconds=5)
    for name, times in (("ada", 2), ("cy", 2), ("bob", 3)):
        match.count(name, Bumper.LEFT, times)
    match.advance(9)
    assert match.is_over and match.winner == "cy"


def test_a_car_tells_its_bumpers_apart_and_drives_as_its_wear_allows(target):
    car = Robot(cars(target)[1]["red"])
    car.advance(1)
    for time, raw in enumerate((400, 260, 400, 120, 400), 2):
        car.set_sensor(Port.S2, raw, at=time)
        car.release(Port.S2, at=time + 0.3)
    car.advance(7)
    car.send_message(20)  # Report.
    car.advance(0.5)
    _, _, left, _, right, rear = car.packets[-1]
    assert (left, right, rear) == (253, 253, 255)
    powers = []
    for code in (PHASE + Phase.PLAY, 9, *(first_command(1) + wear for wear in Wear)):
        car.send_message(code)
        car.advance(0.6)
        powers.append((car.motor(Port.A).percent, car.motor(Port.C).percent))
    assert powers[2:] == [(100, 100), (62, 62), (25, 62), (62, 25), (0, 0)] and car.motor(Port.B).percent == 0


def test_the_pcs_count_is_what_the_bodies_lived_on_a_lossy_link(target):
    report = play_cars(target, seed=1, loss=0.3, seconds=6 if target == "native" else 30)
    assert all(car["hits"] == car["hits_lived"] for car in report["cars"].values())
    assert sum(car["hits"] for car in report["cars"].values()) > 0
    assert report["winner"] in report["cars"] and report["longest_stuck_seconds"] < 10


@pytest.mark.needs("chromium")
def test_a_match_on_the_default_pages_with_a_team_a_name_and_the_scores_as_csv(open_page, tmp_path):
    roster, artifacts = cars(Target.DIRECT)
    rig = SimulatedRig(roster.with_settings(seconds=6), artifacts, open_world(roster.world))
    rig.timeline.speed = 2.0
    with (
        Session(rig) as session,
        Server(KitSite(tmp_path / "s.sqlite", session, print), Access(), 0) as server,
    ):
        operator = open_page(server.operators_url)
        operator.fill("#teams input", "<b>Owls")
        operator.keyboard.press("Tab")
        phone, display = open_page(f"{server.url}pad", **PHONE), open_page(server.url)
        expect(display.locator("[data-robot=red] .caption")).to_have_text("red · <b>Owls")
        display.click("text=View from red")
        expect(display.locator("canvas#camera")).to_be_visible()
        display.click("#start")
        reach(phone, "final")
        expect(display.locator("#announcement")).to_contain_text("wins!")
        phone.fill("#names input", "=1+1")
        phone.click("#names button")
        expect(operator.locator("#scores")).to_contain_text("=1+1")
        with operator.expect_download() as download:
            operator.click("#export")
        [row] = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert (row["name"], row["team"], row["mode"]) == ("'=1+1", "<b>Owls", "stockcar")
