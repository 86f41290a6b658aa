"""The page that shows a memory."""

import base64
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from bag_writing import showings, write_bag
from classroom import Classroom, pose, sign
from commands import msoinn

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.events import Mode
from msoinn_ros.layout import Layout
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.store import load_memory
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.report import write_report
from msoinn_ros.report.findings import flatten
from msoinn_ros.stamps import SECOND

RADII = ["*.same_radius=0.2", "*.node_radius=0.1", "*.recall_radius=0.5", "*.margin=0.1"]


class Page(HTMLParser):
    """`tags` holds (name, attributes), and `text` the visible words with | between elements."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8").partition("</style>")[2])

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += f"{data}|"

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def report(tmp_path, lessons, settings=RADII, joint="elbow"):
    """Teach (descriptor, angle) pairs, and return the page."""
    configuration = load_configuration([], settings)
    pipeline, stamp = Pipeline(configuration), SECOND
    pipeline.set_mode(Mode.TEACH)
    for descriptor, angle in lessons:
        stamp += 2 * SECOND
        for _ in range(20):
            stamp += SECOND // 10
            pipeline.feed("camera", Sample(stamp, Layout("x"), np.array([descriptor, 0.0]), b"jpg"))
            pipeline.feed("arm", Sample(stamp, Layout("joints", (joint,)), np.array([angle])))
    pipeline.set_mode(Mode.RECALL)
    write_report(pipeline.memory, tmp_path / "report.html", configuration)
    return Page(tmp_path / "report.html")


def test_each_picture_stands_beside_its_pose_and_strength_in_one_file(tmp_path):
    memory, out = tmp_path / "memory", tmp_path / "report.html"
    msoinn("teach", write_bag(tmp_path / "bag", showings()), "--memory", memory)
    msoinn("report", "--memory", memory, "--out", out)
    page, first = Page(out), out.read_bytes()
    row = (
        "sign 0|id 0, 1 showing|elbow|-0.600 rad|shoulder|0.100 rad|wrist|0.900 rad|taught, from 16"
    )
    assert row in page.text
    pictures = [base64.b64decode(image["src"].partition(",")[2]) for image in page.all("img")]
    assert pictures == [load_memory(memory).picture("camera", sign) for sign in (0, 1)]
    assert (len(page.all("svg")), len(page.all("circle")), page.all("article")) == (2, 6, [])
    links = [tag[key] for _, tag in page.tags for key in ("src", "href") if key in tag]
    assert all(link.startswith("data:") for link in links)
    msoinn("report", "--memory", memory, "--out", out)
    assert out.read_bytes() == first


def test_close_signs_with_other_poses_come_first_and_the_closest_leads(tmp_path):
    page = report(tmp_path, [(0, 0), (0.55, 0.1), (5, 0.2), (5.3, 0.3), (9, 0.4), (9.55, 0.4)])
    assert [card["class"] for card in page.all("article")] == ["contested", "confusable"]
    assert re.search(r"confusable.sign 2.*sign 3.*Contested.. They are 0.30 apart", page.text)
    assert page.text.index("0.55 apart") < page.text.index("6 associations")


def test_a_sign_that_met_two_poses_is_contested(tmp_path):
    settings = ["associator.algorithm=paper", "*.tau=0.1", "*.cleanup_interval=9999"]
    page = report(tmp_path, [(0, 0), (5, 1), (0, 2)], settings)
    assert "Contested|. It was seen with 2 poses" in page.text


def test_a_name_stays_text(tmp_path):
    name = "</dt><script>alert('ü')</script> &amp; \"{0}\" <main></main>"
    page = report(tmp_path, [(0, 0)], joint=name)
    assert f"|{name}|" in page.text and not page.all("script")


def test_entries_go_by_their_names_and_what_was_only_seen_is_shown_too(tmp_path):
    room, name = Classroom(), "<script>alert('bin')</script>"
    room.teach(sign(0), pose(0))
    room.show(sign(1))
    room.edit("rename", 0, name)
    write_report(room.memory, tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert f"|{name}|" in page.text and not page.all("script")
    assert re.search(r"Seen: 1 entry.*sign 1", page.text)


def test_an_empty_memory_says_so(tmp_path):
    write_report(Memory(), tmp_path / "report.html")
    assert "Nothing has been taught" in Page(tmp_path / "report.html").text


def test_flattening_keeps_the_distances_of_a_plane():
    points, kept = flatten(np.array([[0.0, 0, 0], [1, 2, 2], [4, -4, 2]]))
    assert np.linalg.norm(points[1:] - points[0], axis=1) == pytest.approx([3, 6])
    assert kept == pytest.approx(1)
