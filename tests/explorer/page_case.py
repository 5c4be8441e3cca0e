"""What the tests of the page share. The first argument is the program of host.cpp."""

import json
import sys
import unittest

import tap
from browser import Browser, find_chromium
from served import Served

CHROMIUM = find_chromium()


def card(name: str) -> str:
    return f'section[aria-label="{name}"]'


def field(card_name: str, name: str) -> str:
    return f'{card(card_name)} [aria-label="{name}"]'


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class PageTest(unittest.TestCase):
    browser: Browser

    def start(self, place: str = "", *flags: str) -> Browser:
        return self.open(Served(self, sys.argv[1], *(flags or ["--write"])), place)

    def open(self, host: Served, place: str) -> Browser:
        self.host = host
        self.browser.open(host.url)
        self.browser.wait_for("location.protocol === 'http:' && !location.hash")
        if place:
            self.visit(place)
        return self.browser

    def visit(self, place: str) -> None:
        self.browser.evaluate(f"location.hash = {json.dumps(place)}")

    def tearDown(self) -> None:
        """The page has thrown nothing, broken no policy, and asked no other server."""
        events = list(self.browser.events)
        self.browser.evaluate("sessionStorage.clear()")  # a later test may get the same port
        self.browser.open("about:blank")
        for event in events:
            details = event["params"]
            self.assertNotIn(
                event["method"], ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"), details
            )
            if event["method"] == "Log.entryAdded" and details["entry"]["level"] == "error":
                self.assertEqual(details["entry"]["source"], "network", details)
            if event["method"] == "Network.requestWillBeSent":
                self.assertTrue(details["request"]["url"].startswith(self.host.page), details)

    def log(self) -> list[str]:
        return self.host.get("/resources/Log")["value"]["lines"]

    def see_rows(self, *ids: str) -> None:
        shown = "[...document.querySelectorAll('.tree .row .id')].map((e) => e.textContent).join()"
        self.browser.wait_for(f"{shown} === {json.dumps(','.join(ids))}")

    def see_value(self, card_name: str, name: str, text: str) -> None:
        box = Browser.element(field(card_name, name))
        self.browser.wait_for(f"{box}.value === {json.dumps(text)}")

    def apply(self, card_name: str, choice: str = "") -> None:
        self.browser.click(f"{card(card_name)} button", "Apply")
        if choice:
            self.browser.click("dialog button", choice)
        self.browser.wait_for(Browser.element(".toast", "is changed") + ".remove() ?? true")
        self.browser.wait_for("!document.querySelector('[type=submit]:disabled')")  # refreshed

    def add_component(self, name: str) -> None:
        self.browser.choose('[aria-label="Add a component"]', name)
        self.browser.click(".adder button", "Add")


def run(*classes: type[PageTest]) -> int:
    """Without Chromium, every test is skipped."""
    if CHROMIUM:
        PageTest.browser = Browser(CHROMIUM)
    try:
        return tap.run(*classes)
    finally:
        if CHROMIUM:
            PageTest.browser.close()
