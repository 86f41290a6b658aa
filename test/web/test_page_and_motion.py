"""`msoinn web` beside real nodes: what it shows, and that motion needs a page that is there."""

import signal

import pytest
from pages import button, choose_mode, expect, open_page, turn_motion_on
from rig import NODES, open_rig, picture

from msoinn_ros.waiting import wait_for

FAR = [1.9, 0, 0]


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory"), [NODES[:-1], NODES[-1:]]) as rig:
        rig.teach("stop", FAR)
        yield rig


@pytest.fixture
def page(rig, server, browser):
    rig.client.stop()
    rig.client.take_events()
    with open_page(browser, server) as page:
        expect(page.locator("#freshness")).to_have_text("Live")
        yield page


def assert_stopped(rig, reason):
    assert rig.client.wait_for("stopped", timeout=30).reason == reason
    wait_for(lambda: rig.client.motion == "off", "motion to be off")


def test_the_space_bar_stops_a_move_and_never_presses_the_focused_button(rig, page):
    rig.arm.place([0, 0, 0])
    rig.clear_view()
    turn_motion_on(page)
    rig.camera.show(picture("stop"))
    expect(page.locator("#verdict strong")).to_have_text("sign 0")
    expect(page.locator("#motion")).to_have_text("Moving")
    page.keyboard.press("Space")
    assert_stopped(rig, "asked")
    assert rig.arm.position[0] < FAR[0] - 0.1
    expect(button(page, "Turn motion on")).to_be_focused()
    expect(button(page, "Turn motion on")).to_be_enabled()
    page.keyboard.press("Space")
    choose_mode(page, "Observe")
    choose_mode(page, "Recall")
    assert "stopped" not in [event.kind for event in rig.client.take_events()]
    rig.camera.show(picture(None))


def test_a_space_in_a_name_is_typed_and_still_stops(rig, page):
    page.locator(".card").first.click()
    expect(name := page.get_by_label("Name", exact=True)).to_have_value("sign 0")
    turn_motion_on(page)
    name.press("End")
    name.press_sequentially(" b")
    assert_stopped(rig, "asked")
    expect(name).to_have_value("sign 0 b")


def test_motion_goes_off_when_its_page_freezes_though_another_is_open(rig, server, browser, page):
    with open_page(browser, server) as frozen:
        turn_motion_on(frozen)
        debugger = frozen.context.new_cdp_session(frozen)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        assert_stopped(rig, "unattended")
        expect(page.locator("#arm")).to_contain_text("only while the page that turned it on")


def test_closing_a_page_stops_only_the_motion_that_it_turned_on(rig, server, browser, page):
    turn_motion_on(page)
    with open_page(browser, server) as other:
        expect(other.locator("#motion")).to_have_text("Motion on")
    rig.watch(3.5)  # longer than the commander waits for a sign of life
    assert rig.client.motion == "on"
    page.close()
    assert_stopped(rig, "asked")


def test_a_server_that_hangs_ends_motion_and_the_page_shows_the_loss(rig, server, page):
    turn_motion_on(page)
    server.process.send_signal(signal.SIGSTOP)
    try:
        expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
        assert page.locator("#freshness").inner_text() == "Not live"
        assert page.locator("#motion").inner_text() == "Motion unknown"
        assert_stopped(rig, "unattended")
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(page.locator("#freshness")).to_have_text("Live")
    expect(page.locator("#motion")).to_have_text("Motion off")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_stop_that_goes_down_with_the_connection_is_sent_again(rig, page):
    def fail_at_a_stop(socket):
        far = socket.connect_to_server()
        socket.on_message(lambda text: socket.close() if '"stop"' in text else far.send(text))

    page.route_web_socket("**/api/live", fail_at_a_stop)
    page.reload()
    rig.client.enable_motion()  # which no page has to attend
    expect(page.locator("#motion")).to_have_text("Motion on")
    page.keyboard.press("Space")
    expect(page.locator("#motion")).to_have_text("Motion off")
    assert_stopped(rig, "asked")


def test_an_answered_stop_is_not_sent_again(rig, server, page):
    rig.client.enable_motion()
    expect(page.locator("#motion")).to_have_text("Motion on")
    page.keyboard.press("Space")
    expect(page.locator("#motion")).to_have_text("Motion off")
    rig.client.enable_motion()
    expect(page.locator("#motion")).to_have_text("Motion on")
    server.process.send_signal(signal.SIGSTOP)
    try:
        expect(page.locator("#motion")).to_have_text("Motion unknown")
    finally:
        server.process.send_signal(signal.SIGCONT)
    rig.watch(1)
    expect(page.locator("#motion")).to_have_text("Motion on")


def test_a_refusal_of_motion_comes_with_its_remedy(rig, page):
    choose_mode(page, "Teach")
    button(page, "Turn motion on").click()
    expect(page.locator("#arm-notice")).to_contain_text("the mode is teach")
    assert rig.client.motion == "off"
    choose_mode(page, "Recall")


def test_a_picture_that_is_old_or_has_stopped_does_not_pass_for_live(rig, page):
    def late(frame):
        frame.header.stamp.sec -= 5
        return frame

    rig.camera.show(None)
    expect(page.locator("#freshness")).to_have_text("Not live")
    expect(page.locator("#veil")).to_contain_text("camera_features.topic")
    rig.camera.garble = late
    rig.camera.show(picture(None))
    expect(page.locator("#freshness")).to_contain_text("s ago")
    del rig.camera.garble
    expect(page.locator("#freshness")).to_have_text("Live")
    expect(page.locator("#veil")).to_be_empty()


def test_a_silent_arm_and_a_missing_node_are_named_in_the_arms_panel(rig, page):
    expect(page.locator("#no-scene")).to_contain_text("robot_description")  # the rig's has no links
    rig.arm.silent = True
    expect(page.locator("#arm-troubles")).to_contain_text("joint_listener.topic")
    expect(page.locator("#joints .value")).to_have_text(["unknown"] * 3)
    rig.arm.silent = False
    rig.kill("arm_commander")
    expect(page.locator("#arm-troubles")).to_contain_text("arm_commander is not running")
    expect(page.locator("#motion")).to_have_text("Motion unknown")
    rig.start("arm_commander")
    expect(page.locator("#arm-troubles")).to_be_empty()
