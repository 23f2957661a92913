import copy
import os
import subprocess
import sys

import numpy as np
import pytest

from gunrack.learn.neighbours import add_point
from gunrack.royale.jit import bind
from gunrack.royale.rules import drives_towards, limit

CALLER = """
from gunrack.royale.jit import jit
from middle import doubled

@jit
def kernel():
    return doubled()

print(kernel(), sum(kernel.stats.cache_hits.values()))
"""
MIDDLE = "from gunrack.royale.jit import jit\nfrom callee import value\n@jit\ndef doubled():\n    return 2 * value()\n"
CALLEE = "from gunrack.royale.jit import jit\nVALUE = {}\n@jit\ndef value():\n    return VALUE\n"


def test_the_cache_is_used_until_a_callee_two_files_away_changes(tmp_path):
    folder = tmp_path / "my guns"
    folder.mkdir()
    (folder / "caller.py").write_text(CALLER)
    (folder / "middle.py").write_text(MIDDLE)

    def result_and_cache_hits():
        environment = os.environ | {"GUNRACK_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", folder / "caller.py"], env=environment).split()

    (folder / "callee.py").write_text(CALLEE.format(1))
    assert result_and_cache_hits() == [b"2", b"0"]
    assert result_and_cache_hits() == [b"2", b"1"]
    (folder / "callee.py").write_text(CALLEE.format(4))
    assert result_and_cache_hits() == [b"8", b"0"]
    assert not list(folder.rglob("*.nbi"))


def test_a_bound_kernel_converts_numbers_to_its_annotations():
    assert [bind(limit)(value, 2) for value in (1, 1.5, np.float32(7))] == [1, 1.5, 2]
    assert bind(drives_towards)((1, 0), 0.5, 0.5, 0)
    with pytest.raises(TypeError):
        bind(limit)(None, 2)


def test_a_bound_kernel_is_compiled_for_the_layout_of_its_fixed_arrays():
    points, values = np.zeros((1, 2, 32), np.float32), np.arange(4, dtype=np.float32)
    for added, features in enumerate((values[:2], values[::2], values[::-2])):
        assert bind(add_point, points, added, features)() == added
    assert points[0, :, :3].T.tolist() == [[0, 1], [0, 2], [3, 1]]


def test_a_deep_copy_of_a_bound_kernel_works_on_the_copied_arrays():
    points = np.zeros((1, 1, 32), np.float32)
    copied_points, copied = copy.deepcopy((points, bind(add_point, points, 0, np.ones(1, np.float32))))
    copied()
    assert (points.sum(), copied_points.sum()) == (0, 1)


def test_bind_refuses_to_leave_an_array_unchecked():
    with pytest.raises(TypeError, match="only numbers"):
        bind(add_point)


def test_two_processes_that_start_together_compile_a_kernel_once(tmp_path):
    script = "from gunrack.royale.rules import project as p; p(0., 0., 0., 1.); print(len(p.stats.cache_misses))"
    options = {"env": os.environ | {"GUNRACK_CACHE": str(tmp_path)}, "stdout": subprocess.PIPE}
    both = [subprocess.Popen([sys.executable, "-c", script], **options) for _ in range(2)]
    assert sorted(int(process.communicate()[0]) for process in both) == [0, 1]
