"""`gunrack tune`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..royale.errors import GunrackError
from .ab import (
    INTERRUPTED,
    AgainstOption,
    ClusterOption,
    MetricName,
    MetricOption,
    RoundsOption,
    WorkersOption,
    play_with_progress,
    print_report,
)
from .common import JsonOption, SeedOption, SetOption, note, print_json, printable, progress

if TYPE_CHECKING:
    from ..lab.tune import Judge, Search, Trial


def tune(
    vary: Annotated[
        list[str], typer.Option(metavar="KEY=LOW:HIGH", help="A setting to search; also LOW:HIGH:log, or A,B,C.")
    ],
    bot: Annotated[str, typer.Argument(metavar="[BOT]", help="A preset, a TOML file or only:GUN.")] = "default",
    out: Annotated[Path, typer.Option(metavar="FILE", help="The preset to write.")] = Path("tuned.toml"),
    trials: Annotated[int, typer.Option(min=1, help="Settings to try.")] = 24,
    battles: Annotated[int, typer.Option(min=1, help="Battles of a live trial against each opponent.")] = 3,
    confirm: Annotated[int, typer.Option(min=1, help="The most battles of the confirming A/B.")] = 30,
    recordings: Annotated[
        list[Path] | None, typer.Option("--range", metavar="PATH", help="Search on these recordings, not live.")
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="The tank to shoot at on the range.")] = None,
    against: AgainstOption = None,
    rounds: RoundsOption = 10,
    metric: MetricOption = MetricName.SHARE,
    overrides: SetOption = None,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search settings, confirm the winner live, and save it as a preset."""
    from ..config.loader import is_toml_file, write_preset
    from ..lab.ab.experiment import Experiment, Venue
    from ..lab.ab.ledger import Ledger
    from ..lab.ab.outcome import METRICS
    from ..lab.ab.panels import find_opponents
    from ..lab.ab.report import conclusion, report
    from ..lab.ab.results import ResultsFile
    from ..lab.ab.run import open_workers
    from ..lab.roster import OurBot
    from ..lab.tune import Search, assignments, live_judge, parse_space, range_judge
    from ..royale.reader import find_recordings

    if out.exists() or not is_toml_file(out.name):
        raise GunrackError(f"{out}: --out must name a .toml file that does not exist yet")
    search = Search(bot, overrides or [], parse_space(vary), seed)
    opponents = find_opponents(against)

    def experiment(challenger: OurBot, stage: str = "search") -> Experiment:
        return Experiment({"A": search.base, "B": challenger}, opponents, rounds, f"{stage} {seed}")

    with open_workers(Venue(), workers, cluster) as pool:
        if recordings:
            judge = range_judge(find_recordings(recordings), target, seed)
        else:
            judge = live_judge(experiment, battles, METRICS[metric], pool)
        base_score, tried = _search(search, trials, judge)
        best = max((trial for trial in tried if trial.score is not None), key=lambda trial: trial.score or 0.0)
        changes = " ".join(assignments(best.values))
        document = {
            "best": best.values,
            "score": best.score,
            "base_score": base_score,
            "trials": list(map(vars, tried)),
        }
        if recordings and (best.score or 0.0) <= base_score:
            note(f"vetoed: no trial beat {bot} on the range, so there is no live trial and no preset")
            return print_json(document | {"confirmation": None, "preset": None}) if as_json else None
        note(f"confirming {changes} on fresh seeds")
        winner = search.bot(best.values)
        final, ledger = experiment(winner, "confirmation"), Ledger(list(opponents), METRICS[metric], confirm)
        _, interrupted = play_with_progress(final, ledger, pool, ResultsFile(final))
    found = report(ledger)
    written = found.verdict != "A" and found.battles > 0 and not interrupted
    if written:
        write_preset(
            out, winner.settings, printable(f"{bot} (A) tuned to {changes} (B).") + "\n" + conclusion(found)[0]
        )
    if as_json:
        print_json(document | {"confirmation": found.model_dump(mode="json"), "preset": str(out) if written else None})
    else:
        print_report(f"A: {bot}  |  B: {changes}", found)
        confirmed = "confirmed" if found.verdict == "B" else "which is NOT confirmed to be better"
        print(printable(f"Wrote {out}, {confirmed}." if written else "No preset was written."))
    if interrupted:
        raise typer.Exit(INTERRUPTED)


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
