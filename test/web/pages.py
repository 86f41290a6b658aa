"""Our servers in processes of their own, and their page in a real Chromium."""

import http.client
import json
import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from msoinn_ros.processes import MSOINN, running

PATIENCE = 120_000  # ms, as long as that of a rig
QUIET = ("--disable-gpu", "--disable-background-networking", "--disable-component-update")


class Server:
    def __init__(self, process):
        printed = (re.search(r"http://\S+", line) for line in process.stdout)
        self.process, self.address = process, next(filter(None, printed))[0]
        parts = urlsplit(self.address)
        self.host, self.token = parts.netloc, parts.query.removeprefix("token=")

    def ask(self, path, body=None, **headers):
        """Return the response, with its `text`. A header of None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        sent = {name: value for name, value in headers.items() if value is not None}
        body = json.dumps(body) if isinstance(body, dict) else body
        with closing(http.client.HTTPConnection(self.host, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, sent)
            response = connection.getresponse()
            response.text = "" if response.status == 101 else response.read().decode("latin-1")
        return response

    def entries(self):
        return json.loads(self.ask("/api/entries").text)


@contextmanager
def serving(*words):
    with running([*MSOINN, *words, "--port=0"], stdout=subprocess.PIPE, text=True) as process:
        yield Server(process)


@contextmanager
def chromium(*flags):
    """CI sets MSOINN_REQUIRE_BROWSER, and then nothing skips."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not os.environ.get("MSOINN_REQUIRE_BROWSER"):
        pytest.importorskip("playwright")
        if not program:
            pytest.skip("needs chromium")
    assert program, "chromium is not installed"
    from playwright import sync_api

    sync_api.expect.set_options(timeout=PATIENCE)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, *flags])


@contextmanager
def open_page(browser, server, size=(1280, 800), **options):
    """Fail afterwards if a script has thrown, or if anything was fetched from elsewhere."""
    viewport = {"width": size[0], "height": size[1]}
    with closing(browser.new_context(viewport=viewport, **options)) as context:
        context.set_default_timeout(PATIENCE)
        page, errors, hosts = context.new_page(), [], set()
        page.on("pageerror", errors.append)
        page.on("request", lambda sent: hosts.add(urlsplit(sent.url.removeprefix("blob:")).netloc))
        page.goto(server.address)
        yield page
    assert not errors and hosts == {server.host}


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel")


def choose_mode(page, name):
    button(page, name).click()
    expect(button(page, name)).to_have_attribute("aria-pressed", "true")


def turn_motion_on(page):
    button(page, "Turn motion on").click()
    expect(page.locator("#motion")).to_have_text("Motion on")


def count_pixels(page, selector, condition):
    """Count those of a canvas for which a JavaScript expression of r, g, b and a holds."""
    return page.locator(selector).evaluate(
        f"""(canvas) => {{
            const pen = canvas.getContext("2d");
            const {{ data }} = pen.getImageData(0, 0, canvas.width, canvas.height);
            let count = 0;
            for (let i = 0; i < data.length; i += 4) {{
                const r = data[i], g = data[i + 1], b = data[i + 2], a = data[i + 3];
                if ({condition}) count++;
            }}
            return count;
        }}"""
    )
