"""The gallery, the inbox, the editor and the history, on the memory of real nodes."""

import json
from dataclasses import replace

import numpy as np
import pytest
from commands import msoinn
from pages import button, expect, open_page, tab
from rig import open_rig, picture

from msoinn_ros.memory import entries
from msoinn_ros.memory.archive import write_archive
from msoinn_ros.memory.contents import Link, Step
from msoinn_ros.memory.memory import NODES
from msoinn_ros.memory.store import load_memory

STOP, LEFT = [0.1, 0, 0], [0.5, 0, 0]
MARKUP = """<img src=x onerror="document.title='ran'"> {name} & שלום"""


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory")) as rig:
        rig.teach("stop", STOP)
        rig.teach("turn_left", LEFT)
        rig.clear_view()
        yield rig


@pytest.fixture
def page(server, browser):
    with open_page(browser, server) as page:
        expect(page.locator(".card").first).to_be_visible()
        yield page


def card(page, number):
    return page.locator(f".card[data-id='{number}']")


def taught(server):
    return {e["name"]: e["steps"] for e in server.entries() if e["state"] == "taught"}


def undo(page):
    rows = tab(page, "History").locator("article")
    count = rows.count()
    button(rows, "Undo").click()
    expect(rows).to_have_count(count - 1)


def test_the_entries_are_those_of_the_memory_command(rig, server, page):
    assert server.entries() == json.loads(
        msoinn("memory", "list", "--json", "--memory", rig.memory)
    )
    page.wait_for_function("() => document.querySelector('.card img').naturalWidth > 0")


def test_a_name_stays_text_everywhere_and_a_bad_one_is_refused(rig, server, page):
    card(page, 0).click()
    expect(name := page.get_by_label("Name", exact=True)).to_have_value("sign 0")
    for bad, cause in (
        ("Sign 1", "entry is called"),
        ("x" * 101, "100 characters"),
        (" ", "not 0"),
    ):
        name.fill(bad)
        name.press("Enter")
        expect(page.locator("#details")).to_contain_text(cause)
    name.fill(MARKUP)
    name.press("Enter")
    expect(page.locator("#toasts")).to_contain_text(MARKUP)
    button(page, "← Back").click()
    expect(card(page, 0).locator("strong")).to_have_text(MARKUP)
    rig.camera.show(picture("stop"))
    expect(page.locator("#verdict")).to_contain_text(MARKUP)
    rig.camera.show(picture(None))
    expect(tab(page, "History")).to_contain_text(MARKUP)
    assert page.title() == "msoinn" and not page.locator("img[src='x']").count()
    undo(page)
    assert list(taught(server)) == ["sign 0", "sign 1"]


def test_steps_are_edited_and_a_bad_value_changes_nothing(rig, server, page):
    before = taught(server)
    card(page, 1).click()
    button(page, "Add the arm's pose as a step").click()
    page.get_by_label("dwell, s").fill("1.5")
    page.get_by_label("shoulder, rad").fill("")
    button(page, "Save steps").click()
    expect(page.locator("#details")).to_contain_text("is empty, not a number")
    assert taught(server) == before
    page.get_by_label("shoulder, rad").fill("2.5")
    button(page, "Earlier").click()
    button(page, "← Back").click()
    expect(page.locator("#details")).to_contain_text("The steps are not saved")
    button(page, "Save steps").click()
    expect(page.locator("#details")).to_contain_text("step 1 is outside the limits")
    first = {"joints": {"shoulder": 2.5, "slide": 0, "wrist": 0}, "dwell": 1.5}
    assert taught(server)["sign 1"] == [first, *before["sign 1"]]
    button(page, "← Back").click()
    expect(card(page, 1)).to_contain_text("2 steps")
    undo(page)
    assert taught(server) == before


def test_the_inbox_offers_the_likeliest_match_to_adopt_or_ignore(rig, server, page):
    rig.clear_view()
    rig.camera.show(picture("keep_right"))
    expect(page.locator("#verdict")).to_contain_text("Unknown sign")
    rig.watch(1)
    rig.camera.show(picture(None))
    inbox = tab(page, "Inbox")
    expect(inbox.locator(".card")).to_have_count(2)
    match = int(inbox.locator(".card").last.get_attribute("data-id"))
    inbox.get_by_role("button", name="Ignore").click()
    expect(inbox).to_contain_text("The inbox is empty")
    assert [entry["state"] for entry in server.entries()] == ["taught", "taught", "ignored"]
    button(page.locator("#toasts"), "Undo").click()
    inbox.locator(".card").first.click()
    page.get_by_label("Adopt into", exact=True).select_option(str(1 - match))
    button(page, "Adopt").click()
    expect(page.locator("#toasts")).to_contain_text(f"into sign {1 - match}")
    expect(inbox).to_contain_text("The inbox is empty")
    undo(page)
    tab(page, "Inbox").get_by_role("button", name="Adopt").click()
    expect(inbox).to_contain_text("The inbox is empty")
    assert list(rig.recall("keep_right").position) == [STOP, LEFT][match]
    rig.camera.show(picture(None))


def test_an_export_brings_back_what_was_deleted(server, page, tmp_path):
    before = taught(server)
    with page.expect_download() as download:
        button(page, "Export").click()
    download.value.save_as(tmp_path / "kept.zip")
    card(page, 0).click()
    button(page, "Delete").click()
    expect(card(page, 1)).to_be_visible()
    assert list(taught(server)) == ["sign 1"]
    page.locator("#upload").set_input_files(tmp_path / "kept.zip")
    expect(page.locator(".card")).to_have_count(2)
    assert list(taught(server).values()) == [before["sign 1"], before["sign 0"]]


def test_a_bad_or_oversized_upload_changes_nothing(rig, server, page, tmp_path):
    before = taught(server), load_memory(rig.memory).history.keys()
    write_archive(load_memory(rig.memory), cut := tmp_path / "cut.zip")
    cut.write_bytes(cut.read_bytes()[:-100])
    page.locator("#upload").set_input_files(cut)
    expect(page.locator("#toasts")).to_contain_text("Cannot import the file")
    with (huge := tmp_path / "huge.zip").open("wb") as file:
        file.truncate(200_000_001)
    page.locator("#upload").set_input_files(huge)
    expect(page.locator("#toasts")).to_contain_text("huge.zip is over the limit of 200 MB")
    refused = server.ask("/api/import", b"", Content_Length="200000001")
    assert refused.status == 413 and "200 MB" in refused.text
    assert (taught(server), load_memory(rig.memory).history.keys()) == before
    assert not list(rig.memory.glob("upload-*"))


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("entries/99/delete", {}, "no entry has the id 99"),
        ("entries/1/rename", {"name": 5}, "needs `name`"),
        ("entries/1/rename", {"name": "\ud800"}, "cannot be printed"),
        ("entries/1/rename", b"\xff", "not JSON"),
        ("entries/1/rename", b"[" * 100_000, "not JSON"),
        ("entries/1/adopt", {"into": 1}, "cannot adopt"),
        ("entries/1/edit", b"[]", "not a JSON object"),
        ("entries/1/edit", {"steps": []}, "0 steps"),
        ("entries/1/edit", {"steps": [{"joints": {"shoulder": float("nan")}}]}, "shoulder is nan"),
        ("entries/1/edit", {"steps": [{"joints": {"\ud800": None}}]}, "is empty"),
        ("history/0/undo", {}, "no longer the last change"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_request_is_refused_with_its_cause(server, path, body, cause):
    before, answer = taught(server), server.ask(f"/api/{path}", body)
    assert answer.status == 400 and cause in answer.text
    assert taught(server) == before


def test_a_contested_pair_is_shown_side_by_side_until_one_goes(rig, server, page, tmp_path):
    memory = load_memory(rig.memory)
    node, network = memory.nodes["camera"].exemplar(1), memory.networks["camera"]
    for number in list(memory.entries):
        entries.remove_entry(memory, number)
    twin = entries.new_entry(memory, "camera")
    aside = np.roll(node.pattern, 1) * (network.radii.same + network.radii.recall) / 2
    moved = replace(node, cluster=twin.id, pattern=node.pattern + aside, edges=())
    memory.put((NODES, "camera", node.id), moved)
    entries.set_link(memory, twin.id, "arm", Link((Step(None, (-1.0, 0.0, 0.0)),)))
    write_archive(memory, tmp_path / "twin.zip")

    contested = tab(page, "Contested")
    expect(contested).to_contain_text("Nothing is contested")
    page.locator("#upload").set_input_files(tmp_path / "twin.zip")
    expect(contested.locator(".card strong")).to_have_text(["sign 1", twin.name])
    button(contested, f"Delete {twin.name}").click()
    expect(contested).to_contain_text("Nothing is contested")


def test_on_a_tablet_in_the_dark_all_fits_and_the_keyboard_reaches_it(server, browser):
    with open_page(browser, server, (768, 1024), color_scheme="dark") as page:
        page.get_by_role("tab", name="Signs").press("ArrowLeft")
        expect(page.get_by_role("tab", selected=True)).to_have_text("History")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".card").first).to_be_visible()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(button(page, "← Back")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator(".card").first).to_be_focused()

        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        for part in ("#modes", "#motion", "#stop"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate("[scrollY > 0, document.body.scrollWidth]") == [True, 768]
        expect(page.locator("body")).to_have_css("background-color", "rgb(14, 18, 25)")
