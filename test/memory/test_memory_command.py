"""`msoinn memory`, with no nodes running."""

import json
import re
import shlex
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from classroom import ARM, RADII, WRENCH, Classroom, knowledge, near, pose, sign
from commands import msoinn

from msoinn_ros.memory import mailbox
from msoinn_ros.memory.store import MAIN, MemoryStore, load_memory

A, B, C, D = map(sign, range(4))
P, Q, R = map(pose, range(3))
POOR_VIEW = near(A, 1.2 * RADII.recall_radius)


class Folder:
    def __init__(self, path, room=None):
        self.path = path
        if room:
            with closing(MemoryStore(path)) as store:
                store.save(room.memory, {})

    def __call__(self, *words, status=0):
        return msoinn("memory", *words, "--memory", self.path, status=status)

    def refuses(self, *words):
        before = (self.path / MAIN).read_bytes()
        printed = self(*words, status=2)
        assert (self.path / MAIN).read_bytes() == before
        return printed

    @property
    def entries(self):
        return json.loads(self("list", "--json"))

    def room(self, *settings):
        return Classroom(*settings, memory=load_memory(self.path))


def taught(path, *pairs):
    room = Classroom()
    for view, held in pairs:
        room.teach(view, held)
    return Folder(path, room)


@pytest.fixture
def memory(tmp_path):
    room = Classroom()
    room.teach(A, P)
    room.teach(B, Q)
    room.show(POOR_VIEW)
    return Folder(tmp_path / "memory", room)


def test_list_and_show_give_each_entry_with_its_pose(memory):
    first, _, seen = memory.entries
    assert first["steps"] == [{"joints": dict(zip(ARM.names, P))}] and seen["steps"] == []
    assert (first["id"], first["name"], first["state"], first["showings"]) == (
        0,
        "sign 0",
        "taught",
        1,
    )
    assert first["last_seen"] - first["first_seen"] == pytest.approx(2)
    assert re.search(r"^1 +sign 1 +taught +1 .* pose a=", memory("list"), re.MULTILINE)
    assert json.loads(memory("show", 2, "--json")) == seen
    assert re.search(r"leads to +nothing", memory("show", "SIGN  2"))


def test_each_verb_is_in_the_history_and_is_undone(memory):
    before = knowledge(load_memory(memory.path))
    assert memory("rename", 0, " left  bin ") == "renamed sign 0 to left bin\n"
    assert memory("adopt", 2, "left bin").startswith("adopted sign 2 into left bin: pose a=")
    assert memory.room().recalls(POOR_VIEW, P)
    memory("ignore", 1)
    memory("delete", 0)
    assert [(entry["id"], entry["state"]) for entry in memory.entries] == [(1, "ignored")]
    assert len(memory("history").splitlines()) == 6
    for words in ("forgot left bin", "sign 1 is ignored", "adopted", "renamed"):
        assert memory("undo").startswith(f"took back: {words}")
    assert knowledge(load_memory(memory.path)) == before and memory.entries[2]["state"] == "seen"


@pytest.mark.parametrize(
    "name", ["12", "=1+1", "{name} <b>$(x)</b>", "Straße 🛑", "-x", "a\u200cb"]
)
def test_a_name_stays_text(memory, name):
    assert name in msoinn("memory", "rename", "--memory", memory.path, "--", 0, name)
    assert memory.entries[0]["name"] == name and name in memory("list") + memory("history")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("rename", 0, "Sign 1"), "another entry is called"),
        (("rename", 0, "  "), "1 to 100 characters"),
        (("rename", 0, "x" * 101), "1 to 100 characters"),
        (("rename", 0, "a\x1b[2J"), "cannot be printed"),
        (("delete", 9), "no entry has the id 9"),
        (("show", "stop"), "no entry is called 'stop'"),
        (("adopt", 0, 0), "cannot adopt"),
        (("adopt", 0, 2), "sign 2 is seen"),
        (("adopt", 0, 1), "taught with another arm"),
        (("import", "absent.zip"), "cannot read"),
        (("import", __file__), "not a zip file"),
        (("export", __file__), "not a .zip file"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(memory, words, cause):
    assert cause in memory.refuses(*words)


@pytest.mark.parametrize("words", [("list",), ("undo",), ("import", __file__)])
def test_a_mistyped_folder_is_not_made(tmp_path, words):
    Folder(tmp_path / "absent")(*words, status=2)
    assert not (tmp_path / "absent").exists()


def test_an_edit_waits_for_a_writer_that_takes_none_and_then_gives_up(memory, monkeypatch):
    monkeypatch.setattr(mailbox, "PATIENCE", 0.2)
    with closing(MemoryStore(memory.path)):
        assert "such as `msoinn teach`" in memory.refuses("delete", 0)
    assert sorted(file.name for file in memory.path.iterdir()) == ["lock", MAIN]


@pytest.fixture
def typing(monkeypatch):
    """Set an editor that replaces the file's bytes, `old`, with a Python expression."""

    def set_editor(expression):
        program = "import re, sys, pathlib; file = pathlib.Path(sys.argv[1]); "
        program += f"old = file.read_bytes(); file.write_bytes({expression})"
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", program]))

    return set_editor


TYPED = "steps:\n- joints: {b: 2, a: 1e-3, slide: 0.05, spin: -1.5}  # tried\n"


@pytest.mark.parametrize(
    "typed",
    [TYPED.encode(), TYPED.replace("\n", "\r\n").encode("utf-8-sig"), TYPED.encode("utf-16")],
)
def test_edit_takes_steps_as_people_type_them(memory, typing, typed):
    typing(repr(typed))
    assert memory("edit", 0) == "edited sign 0: pose a=0.001 b=2.000 slide=0.050 spin=-1.500\n"
    memory("edit", 2)
    room = memory.room()
    assert room.recalls(A, [0.001, 2, 0.05, -1.5]) and room.recalls(B, Q)
    assert room.states()[2] == "taught"


def test_edit_shows_the_exact_values_so_saving_them_changes_nothing(memory, typing):
    typing("old + b'# looked at'")
    assert memory("edit", 0) == "nothing changed\n"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("old.replace(b'spin', b'spun')", "no joint 'spun'; did you mean 'spin'"),
        ("re.sub(b' +spin.*', b'', old)", "lacks spin"),
        ("re.sub(b'spin.*', b'spin: .nan', old)", "spin is nan"),
        ("re.sub(b'spin.*', b'spin: 1,5', old)", "'1,5', not a number"),
        ("re.sub(b'spin.*', b'spin: yes', old)", "True, not a number"),
        ("re.sub(b'spin.*', b'a: 1', old)", "a appears twice"),
        ("old + b'  dwell: -1'", "step 1: dwell is -1.0"),
        ("old + b'  dwel: 1'", "did you mean 'dwell'"),
        ("old.replace(b'false', b'never')", "interrupts is 'never'"),
        ("b'steps: []'", "there are 0 steps"),
        ("old + b'['", "not valid YAML"),
        ("b''", "must have `steps:`"),
    ],
)
def test_edit_refuses_bad_steps_and_keeps_what_was_typed(memory, typing, typed, cause):
    typing(typed)
    printed = memory.refuses("edit", 0)
    assert cause in printed
    Path(printed.split()[-1]).unlink()


def test_an_export_imports_whole_into_a_new_folder_and_twice_adds_nothing(tmp_path):
    room = Classroom(*WRENCH)
    room.teach(A, P, wrench=[10, 0])
    room.show(B)
    room.show(C)
    room.edit("ignore", 3)
    room.edit("rename", 0, "home")
    source, copy = Folder(tmp_path / "source", room), Folder(tmp_path / "copy")
    source("export", tmp_path / "all.zip")
    for added in (4, 0):
        assert f"{added} new entries" in copy("import", tmp_path / "all.zip")
        assert copy.entries == source.entries
        assert knowledge(load_memory(copy.path)) == knowledge(room.memory)
    assert load_memory(copy.path).picture("camera", 0) == b"jpeg"


def test_import_merges_reports_conflicts_and_is_undone(memory, tmp_path):
    twin = near(B, 0.45)
    other = taught(tmp_path / "other", (C, R), (A, P + 0.001), (B, R), (twin, P), (POOR_VIEW, R))
    other("rename", 1, "home")
    other("rename", 0, "Sign 1")
    other("export", tmp_path / "other.zip")
    before = knowledge(load_memory(memory.path))
    printed = memory("import", tmp_path / "other.zip")
    assert "3 new entries, 1 merged, 1 conflict" in printed
    assert re.search(
        r"conflict: left out the file's sign 2 \(pose .*\), as it is sign 1 here", printed
    )
    assert re.search(r"contested: sign \d looks like sign 1", printed)
    assert {"home", "sign 1", "Sign 1 (2)"} <= {entry["name"] for entry in memory.entries}
    room = memory.room()
    for view, held in ((A, P), (B, Q), (C, R), (twin, P), (POOR_VIEW, R)):
        assert room.recalls(view, held)
    memory("undo")
    assert knowledge(load_memory(memory.path)) == before


def test_import_takes_joints_in_another_order_and_refuses_other_joints(
    memory, tmp_path, monkeypatch
):
    for names, folder in ((ARM.names[::-1], "reversed"), (("a", "b", "slide", "roll"), "other")):
        with monkeypatch.context() as arm:
            arm.setattr("classroom.ARM", replace(ARM, names=names))
            taught(tmp_path / folder, (D, R[::-1]))("export", tmp_path / f"{folder}.zip")
    assert "but the file has joints a b slide roll" in memory.refuses(
        "import", tmp_path / "other.zip"
    )
    memory("import", tmp_path / "reversed.zip")
    assert memory.room().recalls(D, R)


def rezipped(path, change=lambda name, data: (name, data)):
    with zipfile.ZipFile(path) as old:
        files = [change(name, old.read(name)) for name in old.namelist()]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in files:
            new.writestr(name, data)
    return path


def test_an_export_that_was_unpacked_and_zipped_again_as_a_folder_imports(memory, tmp_path):
    memory("export", tmp_path / "all.zip")
    copy = Folder(tmp_path / "copy")
    copy("import", rezipped(tmp_path / "all.zip", lambda name, data: (f"all/{name}", data)))
    assert copy.entries == memory.entries and load_memory(copy.path).picture("camera", 1)


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        (b'"version": 2', b'"version": 3'),
        (b'"values": [', b'"values": [1.0, '),
        (str(P[0]).encode(), b"NaN"),
        (b'"cluster": 0', b'"cluster": 77'),
        (b'"taught"', b'"learnt"'),
        (b'"sign 0"', b'"\\u001b"'),
        (b"[32]", b"[4, 8]"),
        (b'"next_entry": 3', b'"next_entry": 1'),
        (b'{"arm": {"steps"', b'{"leg": {"steps"'),
    ],
)
def test_a_damaged_export_is_refused(memory, tmp_path, sound, broken):
    memory("export", file := tmp_path / "all.zip")
    rezipped(file, lambda name, data: (name, data.replace(sound, broken)))
    assert "cannot import" in memory.refuses("import", file)
