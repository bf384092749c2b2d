# SPDX-License-Identifier: GPL-2.0
"""Drives headless Chromium over its debugging pipe, with real mouse and keyboard events."""

import base64
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

FLAGS = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
         "--disable-component-update --disable-sync --remote-debugging-pipe").split()
PATIENCE = 60


class Page:
    """A context manager. Leaving it asserts that the page raised nothing and fetched nothing."""

    def __init__(self, path, width=1400, height=850):
        self.url, self.size = Path(path).resolve().as_uri(), (width, height)
        self.serial, self.session, self.events, self.unread = 0, {}, [], b""

    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in "Runtime", "Network", "Log":
            self.send(f"{domain}.enable")
        self.send("Emulation.setDeviceMetricsOverride", width=self.size[0], height=self.size[1],
                  deviceScaleFactor=1, mobile=False)
        self.send("Page.navigate", url=self.url)
        self.wait("location.protocol == 'file:' && document.readyState == 'complete'")
        return self

    def __exit__(self, *failure):
        self.session = {}
        self.post("Browser.close")
        self.process.wait(PATIENCE)
        self.profile.cleanup()
        for event in self.events:
            assert event["method"] not in ("Runtime.exceptionThrown", "Log.entryAdded"), event
            if event["method"] == "Network.requestWillBeSent":
                assert event["params"]["request"]["url"] == self.url, event

    def post(self, method, **params):
        self.serial += 1
        message = {"id": self.serial, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")

    def send(self, method, **params):
        self.post(method, **params)
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read(1 << 20)
                assert more, "Chromium has ended"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("id") == self.serial:
                assert "result" in message, message
                return message["result"]
            self.events.append(message)

    def value(self, expression):
        reply = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"!!({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def texts(self, selector):
        return self.value(
            f"[...document.querySelectorAll({selector!r})].map(each => each.textContent.trim())")

    def box(self, selector, text=""):
        """Of the first element that holds the text."""
        return self.value(f"""[...document.querySelectorAll({selector!r})]
            .find(each => each.textContent.includes({json.dumps(text)}))
            .getBoundingClientRect().toJSON()""")

    def mouse(self, kind, box, dx=0, **more):
        self.send("Input.dispatchMouseEvent", type=kind, x=box["x"] + box["width"] / 2 + dx,
                  y=box["y"] + box["height"] / 2, **more)

    def click(self, selector, text="", drag=0):
        box = self.box(selector, text)
        self.mouse("mousePressed", box, button="left", buttons=1, clickCount=1)
        for step in (drag / 2, drag) if drag else ():
            self.mouse("mouseMoved", box, step, button="left", buttons=1)
        self.mouse("mouseReleased", box, drag, button="left", clickCount=1)

    def type(self, text):
        self.send("Input.insertText", text=text)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))
