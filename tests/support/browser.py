"""Drives headless Chromium through the DevTools protocol, on a pair of pipes."""

import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from typing import Any

PATIENCE = int(os.environ.get("BROWSER_PATIENCE", "60"))  # seconds

# It reaches no name and no address but this machine's.
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--window-size=1280,900",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium() -> str | None:
    """The environment variable CHROMIUM names one that is not on the path."""
    names = (
        [os.environ["CHROMIUM"]]
        if "CHROMIUM" in os.environ
        else ["chromium", "chromium-browser", "google-chrome"]
    )
    return next(filter(None, map(shutil.which, names)), None)


class Browser:
    """One tab at a time. `events` has what the browser has reported since `open`.

    It agrees when a page asks whether to leave it.
    """

    def __init__(self, program: str) -> None:
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self._profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # it does not start as root otherwise
        # Chromium reads from descriptor 3 and writes to 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._unread = b""
        self._last_id = 0
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        self.new_tab()

    def new_tab(self) -> None:
        """The one before stays open, and is heard from no more."""
        self._session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network", "Page"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self._process.stdin.close()
        try:
            self._process.wait(PATIENCE)
        finally:
            self._process.kill()
            self._profile.cleanup()

    def call(self, method: str, **parameters: Any) -> dict[str, Any]:
        sent = self._send(method, parameters)
        while (reply := self._receive()).get("id") != sent:
            if reply.get("method") == "Page.javascriptDialogOpening":
                self._send("Page.handleJavaScriptDialog", {"accept": True})
            if "method" in reply and reply.get("sessionId") == self._session.get("sessionId"):
                self.events.append(reply)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def _send(self, method: str, parameters: dict[str, Any]) -> int:
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        return self._last_id

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            if not select.select([self._process.stdout], [], [], PATIENCE)[0]:
                raise TimeoutError(f"Chromium says nothing after {self.events[-3:]}")
            if not (more := self._process.stdout.read(1 << 16)):
                raise EOFError("Chromium has ended")
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def open(self, url: str) -> None:
        self.call("Page.navigate", url="about:blank")
        self.wait_for("location.href === 'about:blank'")
        self.events.clear()
        self.call("Page.navigate", url=url)

    def evaluate(self, script: str) -> Any:
        """None if it throws, or if the page is left meanwhile."""
        try:
            reply = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        except RuntimeError as error:
            if "navigated" in str(error):
                return None
            raise
        return reply["result"].get("value")

    def wait_for(self, script: str) -> Any:
        """Its first value that is true."""
        deadline = time.monotonic() + PATIENCE
        while not (value := self.evaluate(script)):
            if time.monotonic() > deadline:
                raise AssertionError(
                    f"never true: {script}\n{self.evaluate('document.body.innerText')}"
                )
            time.sleep(0.02)
        return value

    @staticmethod
    def element(selector: str, text: str = "") -> str:
        """A script for the first visible match of `selector` that contains `text`."""
        return (
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".find((e) => e.checkVisibility() && e.textContent.includes({json.dumps(text)}))"
        )

    def see(self, selector: str, text: str = "") -> None:
        self.wait_for(f"Boolean({self.element(selector, text)})")

    def see_none(self, selector: str, text: str = "") -> None:
        self.wait_for(f"!{self.element(selector, text)}")

    def press(self, key: str, code: int, modifiers: int = 0) -> None:
        """`code` is the key's number on Windows, and Ctrl is 2."""
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code,
                      modifiers=modifiers)

    def click(self, selector: str, text: str = "", times: int = 1) -> None:
        """With the mouse, once nothing covers it."""
        x, y = self.wait_for(f"""((e) => {{
            e.scrollIntoView({{block: "center"}});
            const box = e.getBoundingClientRect();
            const point = [box.x + box.width / 2, box.y + box.height / 2];
            return !e.disabled && e.contains(document.elementFromPoint(...point)) && point;
        }})({self.element(selector, text)})""")
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left",
                          clickCount=count)

    def type(self, selector: str, text: str) -> None:
        """In place of what is there."""
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def choose(self, selector: str, option: str) -> None:
        self.wait_for(f"""((e) => {{
            e.value = {json.dumps(option)};
            return ["input", "change"].every((kind) => e.dispatchEvent(new Event(kind, {{bubbles: true}})));
        }})({self.element(selector, option)})""")
