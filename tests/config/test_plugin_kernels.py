import os
import shutil
import subprocess
import sys

import pytest

FILES = {
    "mine.py": "from tools.outer import outer\nclass Mine:\n    kernel = outer",
    "tools/__init__.py": "",
    "tools/outer.py": "from decorator import jit\nimport tools.inner\n@jit\ndef outer(): return tools.inner.inner()",
    "tools/inner.py": "from decorator import jit\nfrom reading import W\n@jit\ndef inner():\n    return W[0]",
    "reading.py": "import numpy\nW = numpy.loadtxt(__file__.replace('reading.py', 'w.txt'), int, ndmin=1)",
    "w.txt": "1",
}
PLAY = """
import sys
from gunrack.config.plugins import load_class
for folder in sys.argv[1:]:
    kernel = load_class(folder + "/mine.py:Mine", object).kernel
    print(kernel(), "cached" if kernel.stats.cache_hits else "compiled")
"""


def play(tmp_path, cache, *folders):
    environment = os.environ | {"GUNRACK_CACHE": str(tmp_path / cache)}
    command = [sys.executable, "-c", PLAY, *folders]
    return subprocess.check_output(command, env=environment, cwd=tmp_path, text=True).splitlines()


def write(folder, decorator="from gunrack.royale.jit import jit"):
    (folder / "tools").mkdir(parents=True)
    for name, text in (FILES | {"decorator.py": decorator}).items():
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    "decorator", ["from gunrack.royale.jit import jit", "import numba\njit = numba.njit(cache=True)"]
)
def test_a_kernel_follows_its_data_file_and_a_copy_of_the_folder_keeps_the_old_data(tmp_path, decorator):
    write(tmp_path / "today", decorator)
    assert play(tmp_path, "cache", "today") == ["1 compiled"]
    shutil.copytree(tmp_path / "today", tmp_path / "last week")
    (tmp_path / "today/w.txt").write_text("2")
    assert play(tmp_path, "cache", "last week", "today") == ["1 compiled", "2 compiled"]
    assert play(tmp_path, "cache", "today", "last week") == ["2 cached", "1 cached"]


def test_an_exports_kernels_outlast_a_move_and_years_unused(tmp_path):
    write(tmp_path / "export/files")
    write(tmp_path / "other")
    play(tmp_path, "export", "export/files")
    (tmp_path / "export/kernels/keep").touch()
    for folder in (tmp_path / "export").rename(tmp_path / "moved").glob("kernels/*"):
        os.utime(folder, (0, 0))
    assert play(tmp_path, "moved", "other", "moved/files") == ["1 compiled", "1 cached"]
