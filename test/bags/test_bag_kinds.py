"""Every kind of bag gives the messages that were recorded, and damage gives a warning or error."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from bag_writing import (
    CAMERA,
    JOINT_STATES,
    ROS1,
    ROS2,
    START,
    compressed_image,
    joint_state,
    write_bag,
)
from mcap.writer import IndexType, Writer
from rosbags.rosbag2.storage_mcap import zstd

from msoinn_ros.bags.bag import Excerpt, open_bag
from msoinn_ros.errors import MsoinnError
from msoinn_ros.stamps import SECOND


def counting(numbers=range(30), padding=10):
    """A pose and a frame every second, each of which holds its number."""
    entries = []
    for n in numbers:
        stamp = START + n * SECOND
        noise = np.random.default_rng(n).bytes(padding)
        entries.append((stamp, JOINT_STATES, joint_state(stamp, (n, 0, 0))))
        entries.append((stamp + 1, CAMERA, compressed_image(stamp, bytes([n]) + noise)))
    return entries


def read(path, *bounds):
    """Return the numbers of the poses, and the warnings."""
    warnings = []
    with open_bag(Excerpt(path, *bounds), warnings.append) as bag:
        found = [topic.decode(data) for _, topic, data in bag.messages([JOINT_STATES, CAMERA])]
    numbers = [int(message.position[0]) for message in found[::2]]
    assert [message.data[0] for message in found[1::2]] == numbers[: len(found) // 2]
    return numbers, warnings


def storage_file(bag):
    return next(file for file in bag.iterdir() if file.name != "metadata.yaml")


def cut(file, share):
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])


def split_bag(folder, storage):
    """Twelve files, so that the order of their names is not the order of time."""
    folder.mkdir()
    for part in range(12):
        bag = write_bag(folder.parent / f"run_{part}", counting([2 * part, 2 * part + 1]), storage)
        shutil.move(storage_file(bag), folder)
    names = sorted(file.name for file in folder.iterdir())
    listing = f"rosbag2_bagfile_information:\n  relative_file_paths: {names}\n"
    (folder / "metadata.yaml").write_text(listing)
    return folder


WHOLE = (list(range(30)), [])
KINDS = [
    *(("sqlite3", compression) for compression in ("none", "file", "message")),
    *(("mcap", compression) for compression in ("none", "file", "message", "storage")),
]


@pytest.mark.parametrize(("storage", "compression"), KINDS)
def test_a_ros2_bag_reads_as_a_folder_as_a_bare_file_and_without_metadata(
    tmp_path, storage, compression
):
    bag = write_bag(tmp_path / "run", counting(), storage, compression)
    assert read(bag) == read(storage_file(bag)) == read(bag / "metadata.yaml") == WHOLE
    (bag / "metadata.yaml").write_text("rosbag2_bagfile_information: [")
    assert read(bag) == WHOLE
    (bag / "metadata.yaml").unlink()
    assert read(bag) == WHOLE


@pytest.mark.parametrize("compression", ["none", "bz2", "lz4"])
def test_a_ros1_bag_reads(tmp_path, compression):
    assert read(write_bag(tmp_path / "run.bag", counting(), "ros1", compression)) == WHOLE


def write_mcap(path, profile, **options):
    """Write `counting` as other recorders do, beside a topic that holds no ROS messages."""
    ros1 = profile == "ros1"
    with path.open("wb") as file:
        writer, channels = Writer(file, **options), {}
        writer.start(profile)
        notes = writer.register_channel(
            "/notes", "json", writer.register_schema("Note", "jsonschema", b"{}")
        )
        writer.add_message(notes, START + 5, b"{}", START)
        for stamp, topic, content in counting():
            kind = content.__msgtype__
            if topic not in channels:
                text = (ROS1 if ros1 else ROS2).generate_msgdef(kind, ros_version=2 - ros1)[0]
                name = kind.replace("/msg/", "/") if ros1 else kind
                schema = writer.register_schema(name, f"ros{2 - ros1}msg", text.encode())
                channels[topic] = writer.register_channel(topic, "ros1" if ros1 else "cdr", schema)
            data = ROS2.serialize_cdr(content, kind)
            data = ROS2.cdr_to_ros1(data, kind) if ros1 else data
            writer.add_message(channels[topic], stamp, bytes(data), stamp)
        writer.finish()
    return path


@pytest.mark.parametrize("profile", ["ros1", "ros2", ""])
@pytest.mark.parametrize(
    "options",
    [{}, {"use_chunking": False}, {"index_types": IndexType.CHUNK}, {"use_statistics": False}],
)
def test_an_mcap_of_any_recorder_reads(tmp_path, profile, options):
    file = write_mcap(tmp_path / "run.mcap", profile, **options)
    assert read(file) == read(file.rename(tmp_path / "misnamed.bag")) == WHOLE
    with (
        open_bag(Excerpt(tmp_path), pytest.fail) as bag,
        pytest.raises(MsoinnError, match="/notes is encoded as json"),
    ):
        bag.topics["/notes"].learn_type()


def test_a_sound_file_of_another_kind_is_not_called_damaged(tmp_path):
    with closing(sqlite3.connect(tmp_path / "addresses.db3")) as database:
        database.execute("CREATE TABLE streets (name)")
    (tmp_path / "old.bag").write_bytes(b"#ROSBAG V1.2\n" + bytes(100))
    (tmp_path / "picture.mcap").write_bytes(b"\x89PNG" + bytes(100))
    whole = write_bag(tmp_path / "secret.bag", counting(), "ros1").read_bytes()
    field, length = b"encryptor=rosbag/AesCbcEncryptor", int.from_bytes(whole[13:17], "little")
    header = (length + 4 + len(field)).to_bytes(4, "little") + len(field).to_bytes(4, "little")
    (tmp_path / "secret.bag").write_bytes(whole[:13] + header + field + whole[17:])
    for name, words in {
        "addresses.db3": "an SQLite database, but no ROS bag",
        "old.bag": "old version",
        "picture.mcap": "does not begin as",
        "secret.bag": "encrypted",
    }.items():
        with pytest.raises(MsoinnError, match=words) as refusal:
            read(tmp_path / name)
        assert "damaged" not in str(refusal.value).replace(str(tmp_path), "")


def test_a_db3_without_type_definitions_reads(tmp_path):
    bag = write_bag(tmp_path / "run", counting())
    with closing(sqlite3.connect(storage_file(bag))) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version=3")
    assert read(bag) == WHOLE


def test_a_type_defined_in_idl_reads_and_other_topics_types_do_not_matter(tmp_path):
    bag = write_bag(tmp_path / "run", counting())
    idl = (
        f"{'=' * 80}\nIDL: sensor_msgs/msg/JointState\n"
        "module sensor_msgs { module msg { struct JointState { int32 seconds; }; }; };\n"
    )
    with closing(sqlite3.connect(storage_file(bag))) as database, database:
        change = "UPDATE message_definitions SET encoding='ros2idl', encoded_message_definition=?"
        database.execute(change, ["nonsense {"])
        database.execute(f"{change} WHERE topic_type LIKE '%JointState'", [idl])
    with open_bag(Excerpt(bag), pytest.fail) as opened:
        assert (
            "seconds"
            in opened.topics[JOINT_STATES]
            .learn_type()
            .generate_msgdef("sensor_msgs/msg/JointState", ros_version=2)[0]
        )
        with pytest.raises(MsoinnError, match="definition of sensor_msgs/msg/CompressedImage"):
            opened.topics[CAMERA].learn_type()


@pytest.mark.parametrize("name", ["looks_like_ros1.bag", "run #2 at 50%20?", "übung"])
def test_a_folder_may_have_any_name(tmp_path, name):
    assert read(write_bag(tmp_path / "run", counting()).rename(tmp_path / name)) == WHOLE


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_a_split_bag_reads_in_order_of_time(tmp_path, storage):
    bag = split_bag(tmp_path / "split", storage)
    assert read(bag) == (list(range(24)), [])
    assert read(bag, 5, 21) == (list(range(5, 21)), [])
    (bag / "metadata.yaml").unlink()
    assert read(bag) == (list(range(24)), [])


def test_ros1_files_in_one_folder_are_merged(tmp_path):
    for name, topic in (("frames.bag", CAMERA), ("joints.bag", JOINT_STATES)):
        write_bag(tmp_path / name, [entry for entry in counting() if entry[1] == topic], "ros1")
    assert read(tmp_path) == WHOLE


def test_a_split_bag_names_the_parts_that_it_lacks(tmp_path):
    bag = split_bag(tmp_path / "split", "sqlite3")
    (bag / "run_0.db3").unlink()
    cut(bag / "run_11.db3", 0.5)
    numbers, (missing, damaged) = read(bag)
    assert numbers == list(range(2, 22))
    assert "lacks run_0.db3" in missing
    assert "run_11.db3: it is cut short" in damaged


def test_a_file_beside_its_compressed_twin_is_read_once(tmp_path):
    file = storage_file(write_bag(tmp_path / "run", counting()))
    file.with_suffix(".db3.zstd").write_bytes(zstd.compress(file.read_bytes())[:50])
    assert read(file.parent) == WHOLE


@pytest.mark.parametrize("compression", ["none", "storage", "file"])
def test_an_mcap_that_was_cut_short_gives_its_start_with_a_warning(tmp_path, compression):
    bag = write_bag(tmp_path / "run", counting(padding=100_000), "mcap", compression)
    cut(storage_file(bag), 0.8)
    before = storage_file(bag).read_bytes()
    numbers, warnings = read(bag)
    assert numbers == list(range(22))  # two whole chunks
    assert "cut short" in warnings[0]
    assert storage_file(bag).read_bytes() == before


def test_a_killed_recorders_journal_is_read(tmp_path):
    file = storage_file(write_bag(tmp_path / "run", counting()))
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.executescript(
            "CREATE TABLE later AS SELECT * FROM messages; DELETE FROM messages;"
            "PRAGMA journal_mode=WAL; INSERT INTO messages SELECT * FROM later"
        )
        killed = shutil.copytree(file.parent, tmp_path / "killed")
    assert read(killed) == WHOLE


@pytest.mark.parametrize("storage", ["sqlite3", "mcap", "ros1"])
def test_damage_anywhere_gives_messages_or_a_clear_error(tmp_path, storage):
    bag = write_bag(tmp_path / "run.bag", counting(padding=1000), storage)
    file = bag if storage == "ros1" else storage_file(bag)
    whole, refusals = file.read_bytes(), 0
    for place in np.linspace(0, len(whole) - 1, 25, dtype=int):
        for damaged in (whole[:place], whole[:place] + b"\xff" * 300 + whole[place + 300 :]):
            file.write_bytes(damaged)
            try:
                with open_bag(Excerpt(bag), lambda _: None) as opened:
                    assert len(list(opened.messages([JOINT_STATES]))) <= 30
            except MsoinnError as error:
                refusals += "run.bag" in str(error)
    assert refusals >= 20


@pytest.mark.parametrize("storage", ["sqlite3", "mcap", "ros1"])
def test_a_time_range_counts_from_the_first_message(tmp_path, storage):
    bag = write_bag(tmp_path / "run.bag", counting(), storage)
    assert read(bag, 3, 6) == ([3, 4, 5], [])
    with pytest.raises(MsoinnError, match=r"lasts 29\.0 s"):
        read(bag, 40)


@pytest.mark.parametrize("bounds", [(-1, 5), (5, 5), (float("nan"), 5)])
def test_an_impossible_time_range_is_refused(tmp_path, bounds):
    with pytest.raises(MsoinnError, match="time range"):
        Excerpt(tmp_path, *bounds)


def test_what_is_no_bag_is_named_as_such(tmp_path):
    with pytest.raises(MsoinnError, match="there is no bag at"):
        read(tmp_path / "absent")
    with pytest.raises(MsoinnError, match="is no bag"):
        read(tmp_path)
    with pytest.raises(MsoinnError, match="holds no messages"):
        read(write_bag(tmp_path / "empty", []))
