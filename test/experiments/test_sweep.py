"""`msoinn experiment SWEEP.yaml`."""

import pytest
from bag_writing import CAMERA, LESSONS, showings, write_bag
from commands import msoinn, read_table

from msoinn_ros.errors import MsoinnError
from msoinn_ros.experiments.plan import read_plan
from msoinn_ros.vision.camera import SignCamera

SWEEP = """\
teach: 2025_01_31
recall: [test]
sweep:
  associator.teach_time: [1.0, 2.5]
  associator.settle_time: [0.3, 5]
"""
OUTPUTS = ("sweep.csv", "recalls.csv", "sweep.png")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    write_bag(folder / "2025_01_31", showings())
    shown = [*LESSONS.items(), ("danger", (0, 0, 0)), ("stop", (1, 1, 1))]
    write_bag(folder / "test", showings(shown, seconds=1.4, view=1))
    (folder / "sweep.yaml").write_text(SWEEP)
    return folder


def sweep(folder, out, *options):
    msoinn("experiment", folder / "sweep.yaml", "--out", out, *options)
    return [(out / name).read_bytes() for name in OUTPUTS]


def plan(folder, text, warn=pytest.fail):
    (folder / "sweep.yaml").write_text(text)
    return read_plan(folder / "sweep.yaml", warn)


def test_each_combination_is_scored_and_each_frame_seen_once(folder, tmp_path, monkeypatch):
    frames, look = [], SignCamera.look
    monkeypatch.setattr(SignCamera, "look", lambda *given: frames.append(1) or look(*given))
    sweep(folder, tmp_path, "--jobs", 1)
    assert len(frames) == 40 + 72
    keys = ("associator.teach_time", "associator.settle_time", "arm_clusters", "right", "wrong")
    assert [tuple(row[key] for key in keys) for row in read_table(tmp_path / "sweep.csv")] == [
        ("1.0", "0.3", "2", "2", "1"),
        ("1.0", "5", "2", "0", "0"),
        ("2.5", "0.3", "2", "0", "0"),
        ("2.5", "5", "2", "0", "0"),
    ]
    recalls = [(row["verdict"], row["wrist"]) for row in read_table(tmp_path / "recalls.csv")]
    assert recalls == [("right", "0.9"), ("right", "-0.3"), ("wrong", "0.9")]


def test_one_process_two_and_a_dask_cluster_write_the_same(folder, tmp_path):
    alone = sweep(folder, tmp_path / "alone", "--jobs", 1)
    assert sweep(folder, tmp_path / "two", "--jobs", 2) == alone
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with pytest.importorskip("distributed").LocalCluster(n_workers=1, **options) as cluster:
        assert sweep(folder, tmp_path / "dask", "--dask", cluster.scheduler_address) == alone
        assert any("_try" in name for name in cluster.scheduler.task_prefixes)


def test_without_joint_states_recalls_are_counted_but_not_judged(folder, tmp_path):
    write_bag(tmp_path / "test", [entry for entry in showings() if entry[1] == CAMERA])
    grid = "sweep: {camera_features.period: [0, 0.2]}"
    (tmp_path / "sweep.yaml").write_text(f"teach: {folder}/2025_01_31\nrecall: test\n{grid}")
    sweep(tmp_path, tmp_path, "--jobs", 1)
    rows = read_table(tmp_path / "sweep.csv")
    assert [(row["recalls"], row["right"]) for row in rows] == [("2", ""), ("2", "")]


def test_a_combination_that_contradicts_itself_is_left_out(tmp_path):
    warnings = []
    assert len(plan(tmp_path, SWEEP.replace("2.5", "5"), warnings.append).trials) == 2
    assert "left out 2 of 4" in warnings[0] and "reteach_time is below" in warnings[0]


def test_a_configuration_beside_the_file_and_fixed_values_apply(tmp_path):
    (tmp_path / "arm.yaml").write_text("associator: {ros__parameters: {agreement: 0.5}}")
    text = f"{SWEEP}config: [paper, arm.yaml]\nset:\n  joint_listener.joints: [a, b]\n"
    _, configuration = plan(tmp_path, text).trials[0]
    assert (configuration.associator.algorithm, configuration.associator.agreement) == (
        "paper",
        0.5,
    )
    assert configuration.nodes["joint_listener"].joints == ("a", "b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must have the keys"),
        (SWEEP.replace("recall:", "recal:"), "did you mean 'recall'"),
        (SWEEP.replace("[test]", ""), "recall is missing"),
        (SWEEP.replace("settle_time", "setle_time"), "did you mean 'settle_time'"),
        (SWEEP.replace("settle_time", "teach_time"), "appears twice"),
        (SWEEP + "set:\n  camera_features.topic:", "topic has no value"),
        (SWEEP + "  camera_learner: {margin: [1]}", "NODE.PARAMETER"),
        (SWEEP + "".join(f"  a.{n}: [1, 2]\n" for n in range(40)), "1 to 10,000"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(MsoinnError, match=cause):
        plan(tmp_path, text)
