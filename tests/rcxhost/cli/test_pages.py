"""`rcxpy play` and `rcxpy run --watch`, in processes of their own."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect

from rcxhost.cli import rcxpy as cli
from tests.rcxhost.games.hammer.page.live import PATIENCE, wait_for

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell script")


@pytest.fixture
def start(rcxpy, tmp_path):
    with ExitStack() as stack:

        def start(*arguments, **environment):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            command = [*rcxpy, *arguments, "--http-port", "0"]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment, **pipes)
            )
            stack.callback(process.kill)
            url = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", url), process.stderr.read()
            return process, url

        yield start


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_play_opens_the_browser_and_ends_cleanly_on_a_signal(start, tmp_path, name):
    opener, opened = tmp_path / "opener", tmp_path / "opened"
    opener.write_text('#!/bin/sh\necho "$1" > opening; mv opening opened\n', encoding="utf-8")
    opener.chmod(0o755)
    (tmp_path / "idle.py").write_text("print(1)\n", encoding="utf-8")
    roster = 'version = 1\nrobots.idle = { program = "idle.py", role = "guest", target = "direct" }\n'
    (tmp_path / "game.toml").write_text(roster, encoding="utf-8")
    process, url = start("play", "--sim", BROWSER=str(opener))
    wait_for(opened.exists)
    assert opened.read_text(encoding="utf-8").strip() == url
    process.send_signal(getattr(signal, name))
    assert process.wait(PATIENCE) == 0
    assert process.stdout.read() == f"Operator: {url}operator\n"
    assert "Traceback" not in process.stderr.read()


@posix_only
@pytest.mark.needs("chromium")
def test_a_watched_program_shows_prints_and_faults_and_restarts_when_saved(start, open_page, tmp_path):
    program = tmp_path / "mine.py"
    waits = "from rcx import Port, TouchSensor, wait_until\nbutton = TouchSensor(Port.S2)\nprint(7)\n"
    program.write_text(
        waits + "wait_until(button.pressed)\nprint(1 // (button.raw() // 1024))\n", encoding="utf-8"
    )
    process, url = start("run", "mine.py", "--watch", "--no-browser")
    page = open_page(url)
    expect(page.locator("#printed")).to_have_text("7")
    page.click("#tap")
    expect(page.locator("#error")).to_contain_text("mine.py:5:")
    program.write_text("print(8)\nprint(nothing)\n", encoding="utf-8")
    expect(page.locator("#error")).to_contain_text("mine.py:2:7: error:")
    program.write_text("print(9)\n", encoding="utf-8")
    expect(page.locator("#printed")).to_have_text("9")
    expect(page.locator("#status")).to_contain_text("Ended")
    expect(page.locator("#error")).to_be_hidden()
    process.terminate()
    assert process.wait(PATIENCE) == 0
    assert process.stdout.read() == "7\n9\n"


@pytest.mark.needs("chromium")
def test_a_watched_kodu_robot_sees_the_apple_that_it_is_put_on(start, open_page, tmp_path):
    (tmp_path / "look.kodu").write_text("PAGE 1\nWHEN see apple DO say 5 once\n", encoding="utf-8")
    page = open_page(start("run", "look.kodu", "--watch", "--no-browser")[1])
    page.get_by_role("button", name="4\N{MULTIPLICATION SIGN}").click()
    size = page.locator("#arena").bounding_box()
    page.click("#arena", position={"x": 0.32 * size["width"], "y": 0.355 * size["height"]})
    expect(page.locator("#printed")).to_have_text("5")
    page.click("#restart")
    expect(page.locator("#printed")).to_have_text("")


@pytest.mark.needs("chromium")
def test_the_debugger_stops_steps_and_shows_variables_and_the_page_presses_buttons(
    start, open_page, tmp_path
):
    (tmp_path / "mine.py").write_text(
        "from rcx import *\ncount = 0\nwhile True:\n    wait_until(buttons.pressed)\n    count += 5\n"
        "    display.text('<HI>'[1:3])\n    wait(500)\n"
    )
    _, url = start("run", "mine.py", "--watch", "--no-browser")
    page = open_page(url, viewport={"width": 1300, "height": 700})
    page.click("#source li:nth-child(5) button")
    expect(page.locator("#debug-help")).to_contain_text("slower")
    expect(page.locator("#source li[data-tasks=main]")).to_contain_text("wait_until")
    page.click("text=Prgm")
    expect(page.locator("#source .stopped")).to_contain_text("count += 5")
    expect(page.locator("#variables td")).to_have_text("0")
    page.click("#step")
    expect(page.locator("#source .stopped")).to_contain_text("'<HI>'")
    expect(page.locator("#variables td")).to_have_text("5")
    page.click("#go-on")
    expect(page.locator("#lcd")).to_have_text("HI")


@pytest.mark.needs("chromium")
def test_a_watched_world_is_drawn_with_its_picture_and_again_when_saved(start, open_page, tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "mat.png")
    world = 'version = 1\nsize = [1, 1]\nfloor = "mat.png"\nstart = [0.2, 0.2]\n'
    (tmp_path / "room.toml").write_text(world, encoding="utf-8")
    program = (
        "from rcx import Port, TouchSensor, wait_until\nwait_until(TouchSensor(Port.S3).pressed)\nprint(3)"
    )
    (tmp_path / "mine.py").write_text(program, encoding="utf-8")
    page = open_page(start("run", "mine.py", "--watch", "--no-browser", "--world", "room.toml")[1])

    def middle():
        read = "c => [...c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data.slice(0, 3)]"
        return [round(level / 255) for level in page.locator("#arena").evaluate(read)]

    wait_for(lambda: middle() == [1, 0, 0])
    page.get_by_role("button", name="Tap S3").click()
    expect(page.locator("#printed")).to_have_text("3")
    thing = 'thing = [{ at = [0.5, 0.5], size = [0.2, 0.1], colour = "blue" }]'
    (tmp_path / "room.toml").write_text(world + thing, encoding="utf-8")
    wait_for(lambda: middle() == [0, 0, 1])
    carry = """import("/shared/connection.js").then(({ connect }) => {
      const order = { type: "carry", name: "thing 1", x: 0.8, y: 0.8, degrees: 30 };
      const send = connect({ hello: () => send(order) });
    })"""
    page.evaluate(carry)
    wait_for(lambda: middle() == [1, 0, 0])
    (tmp_path / "room.toml").write_text(world + "fense = false", encoding="utf-8")
    expect(page.locator("#error")).to_contain_text("did you mean 'fence'")


@posix_only
def test_a_watch_whose_output_is_closed_ends_with_no_traceback(start, tmp_path):
    program = "from rcx import wait\nwhile True:\n    print(1)\n    wait(50)\n"
    (tmp_path / "mine.py").write_text(program, encoding="utf-8")
    process, _ = start("run", "mine.py", "--watch", "--no-browser")
    process.stdout.close()
    process.wait(PATIENCE)
    assert "Traceback" not in process.stderr.read()


def test_a_busy_port_is_a_clear_error(tmp_path):
    program = tmp_path / "mine.py"
    program.write_text("print(1)\n", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(cli, ["run", str(program), "--watch", "--http-port", str(port)])
    assert result.exit_code == 1
    assert result.stderr.startswith(f"error: port {port} is already in use\nhint: ")


@pytest.mark.parametrize(
    "options",
    ["--watch --json", "--watch --seconds 60", "--watch --sensor S1=0", "--no-browser", "--http-port 0"],
)
def test_options_that_do_not_go_together(options):
    result = CliRunner().invoke(cli, ["run", "mine.py", *options.split()])
    assert result.exit_code == 2
    assert "--watch" in result.stderr
