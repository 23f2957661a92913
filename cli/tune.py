"""`gunrack tune`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..royale.errors import GunrackError
from . import running as shared
from .common import JsonOption, SeedOption, SetOption, TracebackOption, note, print_json, printable, progress
from .report import print_findings

if TYPE_CHECKING:
    from ..lab.tune import Judge, Search, Trial


def tune(
    context: typer.Context,
    vary: Annotated[
        list[str], typer.Option(metavar="KEY=LOW:HIGH", help="A setting to search; also LOW:HIGH:log, or A,B,C.")
    ],
    bot: Annotated[str, typer.Argument(metavar="[BOT]", help="A preset, a TOML file or only:GUN.")] = "default",
    out: Annotated[Path, typer.Option(metavar="FILE", help="The preset to write. It must be new.")] = Path(
        "tuned.toml"
    ),
    trials: Annotated[int, typer.Option(min=1, help="How many settings to try.")] = 24,
    battles: Annotated[int, typer.Option(min=1, help="Battles of a live trial against each opponent.")] = 3,
    confirm: Annotated[int, typer.Option(min=1, help="The most battles of the confirming A/B.")] = 30,
    recordings: Annotated[
        list[Path] | None, typer.Option("--range", metavar="PATH", help="Search on these recordings, not live.")
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="The tank to shoot at on the range.")] = None,
    against: shared.AgainstOption = None,
    game: shared.GameOption = None,
    size: shared.SizeOption = None,
    rounds: shared.RoundsOption = 10,
    metric: shared.MetricOption = None,
    overrides: SetOption = None,
    seed: SeedOption = 0,
    workers: shared.WorkersOption = None,
    cluster: shared.ClusterOption = None,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Search settings, confirm the winner live, and save it as a preset."""
    from ..config.loader import write_preset
    from ..lab.ab.arms import default_metric
    from ..lab.ab.metrics import METRICS
    from ..lab.ab.paired import ARMS, PairedResults
    from ..lab.ab.report import conclusion, paired_results, report
    from ..lab.pool import Pool
    from ..lab.range.jobs import plan
    from ..lab.runner.experiment import Experiment, Options
    from ..lab.runner.panels import find_opponents
    from ..lab.runner.run import Runner
    from ..lab.runner.workers import open_workers
    from ..lab.tune import BATCH, Search, assignments, live_judge, parse_space, range_judge

    _check_out(out)
    format_ = shared.format_of(game)
    search = Search(bot, overrides or [], parse_space(vary), seed)
    opponents = find_opponents(against, format_, taken=ARMS)
    chosen = metric.value if metric else default_metric([search.base, *search.extremes], format_)
    options = Options(battles=confirm, metric=chosen, early_stop=True)
    experiment = Experiment(
        command="ab",
        contenders=list(ARMS),
        opponents=list(opponents),
        **shared.format_fields(game, size, opponents.values()),
        rounds=rounds,
        seed=f"confirmation {seed}",
    )
    Runner(experiment, opponents | dict.fromkeys(ARMS, search.base))  # refuses a wrong format or size before the search

    with open_workers(None, workers, cluster) as players:
        if recordings:
            jobs = plan(recordings, target, search.base.settings.lean().rack.guns)
            for line in (line for job in jobs for line in job.notes):
                note(line)
            with closing(Pool(min(workers or players.count, BATCH))) as pool:
                base_score, tried = _search(search, trials, range_judge(jobs, seed, pool))
        else:
            searching = experiment.model_copy(update={"seed": f"search {seed}"})
            base_score, tried = _search(
                search, trials, live_judge(searching, opponents, battles, METRICS[chosen], players)
            )
        best = max((trial for trial in tried if trial.score is not None), key=lambda trial: trial.score or 0.0)
        changes = " ".join(assignments(best.values))
        document: dict[str, Any] = {"best": best.values, "score": best.score, "base_score": base_score}
        document |= {"trials": list(map(vars, tried)), "confirmation": None, "preset": None}
        if (best.score or 0.0) <= base_score:
            text = f"No trial beat {bot} as it is, so no preset was written."
            return print_json(document) if as_json else print(printable(text))
        note(f"confirming {changes} on fresh seeds")
        winner = search.bot(best.values)
        runner = Runner(experiment, opponents | {"A": search.base, "B": winner})
        stored = shared.run(context, runner, PairedResults(experiment, options), options, players)

    found = report(paired_results(stored))
    written = found.difference * METRICS[chosen].better > 0 and not stored.end.interrupted
    if written:
        _check_out(out)  # the search was long
        verdict = conclusion(found)[0]
        write_preset(out, winner.settings, printable(f"{bot} (A) tuned to {changes} (B).") + "\n" + verdict)
    if as_json:
        print_json(document | {"confirmation": found.model_dump(mode="json"), "preset": str(out) if written else None})
    else:
        print_findings(stored, found)
        confirmed = "confirmed" if found.verdict == "B" else "which came out ahead but is NOT confirmed to be better"
        cause = "was interrupted" if stored.end.interrupted else f"did not put {changes} ahead"
        print(printable(f"Wrote {out}, {confirmed}." if written else f"No preset was written: the A/B {cause}."))
    if stored.end.interrupted:
        raise typer.Exit(shared.INTERRUPTED)


def _check_out(out: Path) -> None:
    if out.exists() or out.suffix.lower() != ".toml":
        raise GunrackError(f"{out}: --out must name a .toml file that does not exist yet")


def _search(search: "Search", trials: int, judge: "Judge") -> tuple[float, list["Trial"]]:
    """The score of the bot as it is, and the trials."""
    from ..lab.tune import assignments

    tried = []
    with progress("trials", trials) as update:
        if (base_score := judge([search.base])[0]) is None:
            raise GunrackError("the bot cannot be scored as it is: `gunrack ab` or `gunrack range` will say why")
        note(f"{abs(base_score):7.2f}  as it is")
        for trial in search.run(trials, judge):
            tried.append(trial)
            score = "   void" if trial.score is None else f"{abs(trial.score):7.2f}"
            note(f"{score}  {' '.join(assignments(trial.values))}")
            update()
    if all(trial.score is None for trial in tried):
        raise GunrackError("no trial could be scored: its settings do not go together, or its battles were void")
    return base_score, tried
