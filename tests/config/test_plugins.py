import random
import sys

import numpy
import pytest

from gunrack.config.plugins import fault_of, is_plugin, load_class
from gunrack.guns import Gun
from gunrack.royale.errors import GunrackError


def plugin(folder, imports, value, files=(), name="mine.py"):
    text = f"from gunrack.guns import Gun\n{imports}\nclass Mine(Gun):\n    def value():\n        {value}\n"
    for path, content in {name: text, **dict(files)}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content)
    return load_class(f"{folder / name}:Mine", Gun)


def test_a_spec_is_a_python_file_and_a_class():
    assert is_plugin("a.py:A") and is_plugin(r"C:\my guns\A.PY:A")
    assert not is_plugin("a.py") and not is_plugin("only:knn")


@pytest.mark.parametrize(
    ("imports", "value"),
    [
        ("from reading import N", "return N"),
        ("import reading as r", "return r.N"),
        ("from . import reading", "return reading.N"),
        ("", "import reading; return reading.N"),
        ("import tools.deep", "return tools.deep.N"),
        ("from tools import deep", "return deep.N"),
        ("from tools import *", "return N"),
        ("", "from loose.part import N; return N"),
    ],
)
def test_two_folders_each_import_their_own_modules(tmp_path, imports, value):
    files = {
        "tools/__init__.py": "from tools.deep import N",
        "tools/deep.py": "from reading import N",
        "loose/part.py": "from reading import N",
    }
    old, new = (plugin(tmp_path / f"week {n}", imports, value, files | {"reading.py": f"N = {n}"}) for n in (1, 2))
    assert (old.value(), new.value(), old.name) == (1, 2, "Mine")
    assert not {"reading", "tools", "loose"} & set(sys.modules)
    assert not list(tmp_path.rglob("*.pyc"))


def test_a_plugin_inside_a_package_imports_as_its_members_do(tmp_path):
    files = {"bot/__init__.py": "", "bot/util.py": "A = 1", "bot/aim/__init__.py": "", "bot/aim/near.py": "B = 2"}
    imports = "from ..util import A\nfrom bot import util\nfrom near import B"
    assert plugin(tmp_path, imports, "return A, util.A, B", files, "bot/aim/mine.py").value() == (1, 1, 2)


def test_a_users_file_stands_in_for_no_library(tmp_path):
    files = dict.fromkeys(["random.py", "colorsys.py", "gunrack.py", "numba/notes.py"], "raise SystemExit")
    imports = "import random, colorsys, numpy\nfrom numba import njit"
    assert plugin(tmp_path, imports, "return random, numpy", files, "numpy.py").value() == (random, numpy)


@pytest.mark.parametrize("name", ["my gun.v2.PY", "random.py", "pack/__init__.py"])
def test_a_plugins_file_may_have_any_name(tmp_path, name):
    assert plugin(tmp_path, "", "return 7", name=name).value() == 7


def test_a_fault_names_the_users_last_line(tmp_path):
    mine = plugin(tmp_path, "import reading", "reading.read()", {"reading.py": "def read():\n    int('x')"})
    with pytest.raises(ValueError) as caught:
        mine.value()
    assert fault_of(caught.value).endswith("'x' at reading.py, line 2")


@pytest.mark.parametrize(
    ("imports", "message"),
    [
        ("import tools.gone", "No module named 'tools.gone' at mine.py, line 2"),
        ("raise SystemExit(0)", "cannot be loaded: SystemExit: 0 at mine.py, line 2"),
        ("def", "SyntaxError.*mine.py, line 2"),
        ("Gun = object", 'unknown subclass of Gun "Mine"'),
    ],
)
def test_a_file_that_cannot_be_loaded_says_why(tmp_path, imports, message):
    with pytest.raises(GunrackError, match=message):
        plugin(tmp_path, imports, "pass", {"tools/__init__.py": ""})
