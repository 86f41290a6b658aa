"""Compiled and interpreted kernels agree, and numba works only when it is asked to."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

from msoinn_ros.clustering import MSoinn, warm_up

WORK = """
    import json
    import numpy as np
    from msoinn_ros import MSoinn
    from point_streams import blobs

    results = []
    for dim in (3, 70, 300):
        rows = blobs(dim, 250, dim)
        taught = MSoinn(0.04)
        taught.teach(rows[:20].astype(np.float32))
        for network in (taught, MSoinn.paper(), MSoinn.paper(0.04, 0.04)):
            network.partial_fit(rows).learn_one(rows[0])
            nearest = [network.nearest_clusters(rows[1], 3, only) for only in (False, True)]
            answers = [network.patterns, network.edges, network.node_clusters]
            answers.append(network.predict(rows))
            results.append([[a.tolist() for a in answers], [c for n in nearest for c, _ in n]])
    print(json.dumps(results))
"""


def run(*scripts):
    search_path = f"import sys; sys.path.append({str(Path(__file__).parent)!r})"
    source = "\n".join([search_path, *map(textwrap.dedent, scripts)])
    return subprocess.check_output([sys.executable, "-c", source], text=True, timeout=300)


def test_results_are_the_same_without_numba():
    pytest.importorskip("numba")
    assert json.loads(run("sys.modules['numba'] = None", WORK)) == json.loads(run(WORK))


def test_a_warm_cache_compiles_nothing_and_no_call_needs_numba_after_warm_up():
    pytest.importorskip("numba")
    warm_up()
    before = """
        from numba.core import event
        from msoinn_ros.clustering import warm_up
        compiles, loads = event.RecordingListener(), event.RecordingListener()
        event.register("numba:compile", compiles)
        warm_up()
        event.register("numba:compiler_lock", loads)
    """
    assert run(before, WORK, "print(len(compiles.buffer), len(loads.buffer))").endswith("\n0 0\n")


def test_the_first_result_does_not_wait_for_the_compiler_and_later_ones_use_its_work(tmp_path):
    pytest.importorskip("numba")
    before = f"""
        import os
        os.environ["NUMBA_CACHE_DIR"] = {str(tmp_path)!r}
        from msoinn_ros import MSoinn
        from msoinn_ros.clustering import kernels
        network = MSoinn(1).partial_fit([[0]] * 5)
        print(network.predict_one([0]), kernels.fastest() is kernels._INTERPRETED)
        print(kernels._load_or_order().wait(), kernels.fastest() is kernels._INTERPRETED)
        print(network.partial_fit([[9]] * 5).predict([[0], [9]]))
    """
    assert run(before) == "0 True\n0 False\n[0 1]\n"


def test_opening_teaching_and_ranking_never_import_numba(tmp_path):
    network = MSoinn(1)
    for value in (0, 10):
        network.teach([[value], [value + 1.2]] * 2)
    np.savez(tmp_path / "network.npz", **network.state())
    script = f"""
        import numpy as np
        from msoinn_ros import MSoinn
        network = MSoinn.from_state(np.load({str(tmp_path / "network.npz")!r})).copy()
        network.place(0, [3])
        network.remove(2)
        network.teach([[20]] * 2)
        network.state()
        ranking = network.nearest_clusters([19], 3)
        print(network.node_clusters, network.edges, ranking, "numba" in sys.modules)
    """
    assert run(script) == "[0 0 4] [[0 1]] [(4, 1.0), (0, 16.0)] False\n"


@pytest.mark.parametrize("blocked", [[], ["__pycache__"], ["__pycache__", "cache"]])
def test_two_processes_compile_at_once_wherever_the_cache_can_go(tmp_path, blocked):
    pytest.importorskip("numba")
    for name in blocked:
        (tmp_path / name).touch()  # unlike a missing permission, this also stops root
    script = """
        from msoinn_ros.clustering.jit import compile_for
        def double(x):
            return 2 * x
        print(compile_for(double, 1)(21))
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    command = [sys.executable, str(tmp_path / "script.py")]
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
    both = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    assert [process.communicate(timeout=120)[0] for process in both] == [b"42\n"] * 2
    assert len(list(tmp_path.rglob("*.nbi"))) == (len(blocked) < 2)
