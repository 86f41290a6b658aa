"""`msoinn try` as a newcomer uses it: with cards, a webcam, a video or photos."""

import re
import signal

import cv2
import pytest
from commands import msoinn
from pages import (
    button,
    choose_mode,
    chromium,
    count_pixels,
    expect,
    open_page,
    serving,
    turn_motion_on,
)

from msoinn_ros.memory.store import default_folder, has_memory
from msoinn_ros.simulation.drawn_room import DrawnRoom
from msoinn_ros.simulation.held_cards import Cards
from msoinn_ros.vision.signs import draw_sign
from msoinn_ros.waiting import wait_for

ORANGE, GHOST = "a > 200 && r > 2 * b + 50", "a > 100 && b > r + 70"


def jpegs(rate):
    """The drawn room for two seconds, and then with a sign for two and a half."""
    room, card = DrawnRoom(), Cards().picture(1)
    times = [number / rate for number in range(int(4.5 * rate))]
    return [cv2.imencode(".jpg", room.film(card if t > 2 else None, t))[1] for t in times]


def reading(page, joint):
    return page.locator("#joints > div", has_text=joint).locator(".value")


def set_joint(page, joint, value):
    page.get_by_role("slider", name=joint).fill(f"{value:g}")
    expect(reading(page, joint)).to_have_text(f"{value:.3f}")


def take_away(page, card):
    button(page, card).click()
    expect(page.locator("#verdict")).to_contain_text("No sign in view")


def test_cards_teach_a_dragged_pose_and_a_routine_which_then_come_back():
    with chromium() as browser, serving("try") as server, open_page(browser, server) as page:
        expect(page.locator("#tray")).to_contain_text("webcam")  # there is none
        expect(page.locator("#memory")).to_contain_text("Teach your first sign")
        wait_for(lambda: count_pixels(page, "#scene", ORANGE) > 500, "the arm to be drawn")
        button(page, "Start teaching").click()

        box = page.locator("#scene").bounding_box()
        upper_arm = box["x"] + 0.52 * box["width"], box["y"] + 0.48 * box["height"]
        page.mouse.move(*upper_arm)
        page.mouse.down()
        page.mouse.move(upper_arm[0] - 40, upper_arm[1], steps=5)
        page.mouse.up()
        expect(reading(page, "shoulder")).to_have_text(re.compile("^-"))
        button(page, "turn left").click()
        expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "100")
        expect(page.get_by_label("Camera network")).to_contain_text("1 cluster")
        take_away(page, "turn left")
        (step,) = server.entries()[0]["steps"]
        assert step["joints"]["shoulder"] < 0

        choose_mode(page, "Record")
        button(page, "give way").click()
        expect(page.locator("#verdict")).to_contain_text("Recording")
        set_joint(page, "gripper", 0.01)
        set_joint(page, "base yaw", 0.5)
        button(page, "give way").click()
        choose_mode(page, "Recall")
        expect(page.locator(".card").last).to_contain_text("steps")
        assert server.entries()[1]["steps"][-1]["joints"]["base_yaw"] == pytest.approx(
            0.5, abs=0.03
        )

        assert count_pixels(page, "#scene", GHOST) == 0
        page.locator(".card").first.click()
        expect(page.locator("#details")).to_contain_text("The ghost shows it")
        wait_for(lambda: count_pixels(page, "#scene", GHOST) > 500, "the ghost")
        expect(reading(page, "base yaw")).to_have_text("0.500")

        turn_motion_on(page)
        button(page, "turn left").click()
        expect(page.locator("#commander")).to_contain_text("has arrived")
        shown = float(reading(page, "base yaw").inner_text())
        assert shown == pytest.approx(step["joints"]["base_yaw"], abs=0.03)
        expect(reading(page, "gripper")).to_have_text("0.030")

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
    assert has_memory(default_folder("try")) and not default_folder().exists()


def test_a_sign_before_the_browsers_webcam_is_taught_and_moves_the_arm(tmp_path):
    (video := tmp_path / "webcam.mjpeg").write_bytes(b"".join(jpegs(30)))
    flags = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={video}")
    with (
        chromium("--use-fake-ui-for-media-stream", *flags) as browser,
        serving("try", "--memory", tmp_path / "memory") as server,
        open_page(browser, server) as page,
    ):
        expect(button(page, "Webcam")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("#tray")).to_be_hidden()
        set_joint(page, "base yaw", 0.6)
        choose_mode(page, "Teach")
        expect(page.locator(".card.taught")).to_have_count(1)
        choose_mode(page, "Recall")
        set_joint(page, "base yaw", -0.2)
        button(page, "Turn motion on").click()
        expect(reading(page, "base yaw")).to_have_text("0.600")
        button(page, "Cards").click()
        expect(page.locator("#tray")).to_be_visible()


def test_a_folders_photos_are_the_cards(tmp_path):
    (folder := tmp_path / "my photos").mkdir()
    cv2.imwrite(str(folder / "Åre <b>.PNG"), draw_sign("turn_right", 60))
    (folder / "cut.jpg").write_bytes(b"\xff\xd8")
    (folder / "._Åre.png").write_text("what macOS leaves")
    with (
        chromium() as browser,
        serving("try", "--camera", folder, "--memory", tmp_path / "memory") as server,
        open_page(browser, server) as page,
    ):
        expect(page.locator("#cards button")).to_have_count(2)
        expect(page.locator("#sources")).to_be_hidden()
        expect(page.locator("#freshness")).to_have_text("Live")
        button(page, "cut").click()
        expect(page.locator("#toasts")).to_contain_text("Cannot read cut.jpg")
        choose_mode(page, "Teach")
        button(page, "Åre <b>").click()
        expect(page.locator(".card.taught")).to_have_count(1)
        assert server.ask("/api/sandbox/pose", {"knee": 1}).status == 400
        assert server.ask("/api/sandbox/pose", {"elbow": float("nan")}).status == 400


def test_a_video_plays_over_and_over(tmp_path):
    video = cv2.VideoWriter(
        str(tmp_path / "v.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (640, 480)
    )
    for jpeg in jpegs(10):
        video.write(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    video.release()
    with serving("try", "--camera", tmp_path / "v.avi", "--memory", tmp_path / "m") as server:
        wait_for(lambda: any(e["showings"] > 1 for e in server.entries()), "a second showing", 60)


@pytest.mark.parametrize(
    ("camera", "cause"),
    [
        ("63", "camera 63 gives no"),
        ("no.mp4", "there is no"),
        (".", "no photos"),
        ("a", "not a video"),
    ],
)
def test_a_camera_that_cannot_be_used_is_named_before_anything_starts(
    camera, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("text")
    assert cause in msoinn("try", "--camera", camera, status=2)
