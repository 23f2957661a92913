import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pool_tasks
import pytest

from gunrack.lab.pool import WORKER_DIED, Pool, run_all
from gunrack.royale.errors import GunrackError

needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_results_come_in_the_order_given_and_all_progress_is_told():
    told = []
    assert run_all([partial(pool_tasks.square, n) for n in (1, 2, 3)], [1, 3, 2], 2, told.append) == [1, 4, 9]
    assert sum(told) == 6


@pytest.mark.parametrize(("task", "error"), [(pool_tasks.fail, ValueError), (pool_tasks.die, GunrackError)])
def test_the_first_error_stops_the_other_tasks(task, error, tmp_path):
    with pytest.raises(error):
        run_all([partial(pool_tasks.linger, tmp_path / "marker"), task], [2, 1], 2, lambda _: None)


@needs_signals
def test_a_death_costs_one_task_and_closing_lets_another_clean_up(tmp_path):
    with closing(Pool(2)) as pool:
        lingering = pool.submit(pool_tasks.linger, marker := tmp_path / "marker")
        wait_until(marker.exists)
        assert isinstance(pool.submit(pool_tasks.die).exception(), WORKER_DIED)
        assert pool.submit(abs, -2).result() == 2
        assert not lingering.done()
    assert not marker.exists()


@needs_signals
def test_a_task_cleans_up_when_its_parent_is_killed(tmp_path):
    script = (
        "import pathlib, pool_tasks, sys; from gunrack.lab.pool import Pool;"
        "Pool(1).submit(pool_tasks.linger, pathlib.Path(sys.argv[1])).result()"
    )
    command = [sys.executable, "-c", script, marker := tmp_path / "marker"]
    with subprocess.Popen(command, cwd=Path(pool_tasks.__file__).parent) as parent:
        wait_until(marker.exists)
        parent.kill()
    wait_until(lambda: not marker.exists())
