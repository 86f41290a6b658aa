import os
import subprocess
import sys
from contextlib import ExitStack

from msoinn_ros.processes import running

TRIAL = """
import os, signal
from msoinn_ros.processes import isolate
isolate()
print(os.environ["ROS_DOMAIN_ID"], flush=True)
signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.pause()
"""


def test_trial_runs_share_a_domain_with_neither_each_other_nor_the_robot():
    command, robot = [sys.executable, "-c", TRIAL], os.environ | {"ROS_DOMAIN_ID": "70"}
    with ExitStack() as stack:
        trials = [
            stack.enter_context(running(command, stdout=subprocess.PIPE, env=robot))
            for _ in range(20)
        ]
        domains = {int(trial.stdout.readline()) for trial in trials}
    assert len(domains - {70}) == len(trials)
