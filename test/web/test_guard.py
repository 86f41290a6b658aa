"""Who is let in, and what a server with no nodes behind it says."""

import re
import signal
import socket
import subprocess

import pytest
from pages import button, expect, open_page, serving

from msoinn_ros.processes import MSOINN

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
REQUESTS = [
    ("/", None, {}),
    ("/main.js", None, {}),
    ("/api/entries", None, {}),
    ("/api/export", None, {}),
    ("/api/pictures/camera/0", None, {}),
    ("/api/entries/0/delete", {}, {}),
    ("/api/import", b"zip", {}),
    ("/api/stop", {}, {}),
    ("/api/live", None, UPGRADE),
    ("/no/such/page", None, {}),
]


@pytest.fixture(scope="module")
def server():
    with serving("web", "--namespace=nobody_here") as server:
        yield server


def test_it_listens_on_loopback_alone(server):
    address, port = server.host.split(":")
    assert address == "127.0.0.1"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", int(port)))


@pytest.mark.parametrize(("path", "body", "headers"), REQUESTS)
def test_every_request_needs_the_token_our_host_and_our_origin(server, path, body, headers):
    def status(**more):
        return server.ask(path, body, **headers, **more).status

    for token in (None, "Bearer ", "Bearer wrong", "Bearer é", f"Bearer {server.token[:-1]}"):
        assert status(Authorization=token) == 401
    for host in ("elsewhere.example", "127.0.0.1.example", "192.0.2.1", "[", ""):
        assert status(Host=host) == 403
    for origin in ("http://elsewhere.example", "null", "http://127.0.0.1:1"):
        assert status(Origin=origin) == 403


def test_the_token_may_come_in_the_address_and_then_as_a_cookie(server):
    page = server.ask(f"/?token={server.token}", Authorization=None)
    cookie, *flags = page.getheader("Set-Cookie").split("; ")
    assert page.status == 200 and {"HttpOnly", "SameSite=Strict"} <= set(flags)
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert server.ask("/main.js", Authorization=None, Cookie=cookie).status == 200
    assert server.ask("/main.js", Authorization=None, Cookie=cookie[:-1]).status == 401
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert server.ask("/api/live", **UPGRADE, **tunnel).status == 101


def test_only_the_pages_own_files_are_served(server):
    for path in ("/../server.py", "/%2e%2e/server.py", "/core/../../server.py", "/core/"):
        assert server.ask(path).status == 404


def test_another_address_is_served_when_asked_for():
    with serving("web", "--namespace=nobody_here", "--host=127.0.0.2") as server:
        assert server.host.startswith("127.0.0.2:") and server.ask("/").status == 200
        assert server.ask("/api/sandbox").status == 404
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0


def test_a_port_that_is_taken_is_named(server):
    port = server.host.split(":")[1]
    ended = subprocess.run([*MSOINN, "web", "--port", port], capture_output=True, text=True)
    assert ended.returncode == 2 and re.search(f"cannot listen .* {port}.*in use", ended.stderr)


def test_without_nodes_the_page_says_so_and_a_stop_is_not_passed_off_as_done(server, browser):
    with open_page(browser, server) as page:
        expect(page.get_by_role("alert")).to_contain_text("No nodes are running in /nobody_here")
        expect(page.locator("#motion")).to_have_text("Motion unknown")
        expect(button(page, "Teach")).to_be_disabled()
        page.keyboard.press("Space")
        expect(page.locator("#toasts")).to_contain_text("stop was not confirmed")

        page.context.clear_cookies()
        assert page.goto(f"http://{server.host}/").status == 401
        expect(page.locator("body")).to_contain_text("with its token")


def test_a_failed_stop_is_told_although_the_connection_broke_meanwhile(server, browser):
    with open_page(browser, server) as page:
        expect(page.get_by_role("alert")).to_contain_text("No nodes are running")
        page.keyboard.press("Space")
        server.process.send_signal(signal.SIGSTOP)
        try:
            page.wait_for_event("websocket")  # it has given its connection up, and tries another
        finally:
            server.process.send_signal(signal.SIGCONT)
        expect(page.locator("#toasts")).to_contain_text("stop was not confirmed")
