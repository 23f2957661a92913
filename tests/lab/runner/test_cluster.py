import shutil
import subprocess
import sys

import pytest
from ab_support import USER_GUN, InlineWorkers, runner, task

from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.ab.report import report
from gunrack.lab.runner.cluster import fight_far_away
from gunrack.lab.runner.experiment import Options
from gunrack.lab.runner.workers import open_workers
from gunrack.royale.errors import GunrackError

distributed = pytest.importorskip("distributed")


@pytest.fixture
def dask(tmp_path):
    """A scheduler's address on loopback, and two worker processes."""
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", processes=True
    ) as local:
        options = [
            "--host=127.0.0.1",
            "--dashboard-address=127.0.0.1:0",
            "--no-dashboard",
            "--no-nanny",
            "--nthreads=1",
        ]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, *options]
        workers = [subprocess.Popen(command, cwd=tmp_path) for _ in range(2)]
        try:
            with local.get_client() as client:
                client.wait_for_workers(2, timeout=120)
            yield local.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results_with_a_gun_of_many_files(dask, tmp_path, monkeypatch):
    address, workers = dask
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    (project / "gun.py").write_text("import sums\n" + USER_GUN.replace("self.settings.degrees", "sums.OFFSET"))
    (project / "sums.py").write_text(
        "from pathlib import Path\n"
        'OFFSET = float(Path(__file__).with_name("beside.txt").read_text()) + float(open("bare.txt").read())'
    )
    (project / "beside.txt").write_text("3")
    (project / "bare.txt").write_text("1")
    plan = runner(b="only:gun.py:Askew", a="only:linear")
    here, there = (PairedResults(plan.experiment, Options(battles=10)) for _ in range(2))
    first = [plan.task(battle) for battle in plan.run(here, InlineWorkers())][:2]
    with open_workers(cluster=address) as pool:
        for each in first:
            pool.submit(each)
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(project)  # as on another machine
        for played, _ in enumerate(plan.run(there, pool)):
            if played == 3:
                workers[0].kill()
    assert report(there) == report(here)
    assert report(there).battles == 10


def test_a_worker_with_other_code_refuses_to_play():
    with pytest.raises(GunrackError, match="install the same"):
        fight_far_away(task(), "0.0+other")
