import os
import subprocess
import sys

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
