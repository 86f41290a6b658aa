import subprocess

from msoinn_ros.processes import MSOINN
from msoinn_ros.simulation.ros.demo import LESSONS


def test_the_demo_gets_every_pose_back_and_writes_a_report(ros, tmp_path):
    done = subprocess.run([*MSOINN, "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("  right") == len(LESSONS) + 2
    assert "with the thing in its gripper" in done.stdout
    assert (tmp_path / "out/demo.html").read_text().count("data:image/jpeg") >= len(LESSONS)
