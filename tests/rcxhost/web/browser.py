"""Chromium for the tests of any page. Ask for `open_page`, and mark the test `needs("chromium")`."""

from dataclasses import replace

import pytest

from rcxc.targets import find_tool
from rcxhost.web.server import Access, client
from rcxhost.web.server.access import LOOPBACK

PATIENCE_MS = 60_000
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
]
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def reach(page, stage):
    page.wait_for_selector(f"body[data-stage={stage}]")


def lan_on_loopback():
    """The keys of `--lan`, on a server that only this computer can reach."""
    return replace(Access.lan(), listens_on=LOOPBACK, lan_addresses=())


@pytest.fixture(scope="module")
def browser():
    """For one module only, because Playwright keeps an event loop running in this thread."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_tool("chromium"), args=FLAGS)


@pytest.fixture
def open_page(browser, monkeypatch):
    """Opens a URL as a new visitor, and waits for its first snapshot. A script's error fails the test."""
    monkeypatch.setattr(client, "SNAPSHOT_PERIOD", 0.15)  # Drawing without a graphics card is dear.
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(url, *, connects=True, **options):
        usual = {"viewport": {"width": 800, "height": 600}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**usual | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", note)
        page.goto(url)
        if connects:
            page.wait_for_selector("body[data-connected]", state="attached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == [], errors
