"""Turns a second of `gunrack ab` on one core and on two, and what a Dask cluster adds to each battle."""

import argparse
import json
import subprocess
import sys
import tempfile
import time

import distributed

from gunrack.lab.ab.arms import find_arms
from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.runner.experiment import Experiment, Options
from gunrack.lab.runner.panels import find_opponents
from gunrack.lab.runner.run import Runner
from gunrack.lab.runner.workers import open_workers

ARMS = "only:pattern", "only:linear"
ORBIT = "movement.kind=orbit"


def turns_per_s(battles: int, workers: int) -> float:
    options = [f"--set={ORBIT}", f"--battles={battles}", f"--workers={workers}", "--no-early-stop", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        output = subprocess.check_output([sys.executable, "-m", "gunrack", "ab", *ARMS, *options], cwd=folder)
        seconds = time.perf_counter() - began
    found = json.loads(output)
    whole = found["turns"] / seconds
    print(f"{workers} workers: {found['turns_per_s']:,.0f} turns/s; {whole:,.0f} over the command's {seconds:.1f} s")
    return float(found["turns_per_s"])


def cluster_overhead(battles: int) -> None:
    """The scheduler runs in this process, so this process's CPU time is all that a bigger cluster cannot share."""
    arms, opponents = find_arms({"A": (ARMS[0], []), "B": (ARMS[1], [])}, [ORBIT]), find_opponents(None)
    experiment = Experiment(command="ab", contenders=list(arms), opponents=list(opponents), rounds=1)
    runner = Runner(experiment, arms | opponents)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster,
        open_workers(cluster=cluster.scheduler_address) as workers,
    ):
        for count in (1, battles):  # the first loads the kernels
            began = time.process_time()
            played = list(runner.run(PairedResults(experiment, Options(battles=count)), workers))
            spent_ms = 1000 * (time.process_time() - began)
    print(f"cluster: {spent_ms / len(played):.1f} ms of CPU in client and scheduler for each of {len(played)} battles")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["local", "cluster"])
    parser.add_argument("--battles", type=int, default=30)
    args = parser.parse_args()
    if args.part == "local":
        one, two = (turns_per_s(args.battles, workers) for workers in (1, 2))
        print(f"two cores are {two / one:.2f} times as fast as one")
    else:
        cluster_overhead(args.battles)
