import subprocess
import sys

import pytest
from ab_support import USER_GUN, InlineWorkers, experiment

from gunrack.lab.ab import cluster
from gunrack.lab.ab.ledger import Ledger
from gunrack.lab.ab.outcome import METRICS
from gunrack.lab.ab.report import report
from gunrack.lab.ab.run import open_workers, run_experiment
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


def test_a_cluster_that_loses_a_worker_gives_the_local_results_with_a_users_gun(dask, tmp_path):
    address, workers = dask
    (gun := tmp_path / "gun.py").write_text(USER_GUN)
    plan = experiment(b=f"only:{gun}:Askew", a="only:linear")
    here, there = (Ledger(["linear"], METRICS["share"], 10, stop_early=False) for _ in range(2))
    list(run_experiment(plan, here, InlineWorkers()))
    with open_workers(plan.venue, cluster=address) as pool:
        pool.submit(plan.fixture("linear", 0, "B"))
        gun.unlink()  # as on another machine
        for played, _ in enumerate(run_experiment(plan, there, pool)):
            if played == 3:
                workers[0].kill()
    assert report(there) == report(here)
    assert report(there).battles == 10


def test_a_worker_with_other_code_refuses_to_play():
    with pytest.raises(GunrackError, match="install the same"):
        cluster._fight_far_away(experiment().fixture("linear", 0, "A"), "0.0+other", {})
