"""The study's tables as text, for the terminal, the page and the docs alike."""

from pathlib import Path
from typing import Any

from ..range.clusters import show, show_margin, show_rate
from ..range.tables import Table

Report = dict[str, Any]


def battle_name(battle: Report) -> str:
    return f"{battle['target']} in {Path(battle['file']).name}"


def best_first(scope: Report) -> list[str]:
    return sorted(scope["guns"], key=lambda name: -scope["guns"][name]["hit_rate"])


def verdict_table(scope: Report) -> Table:
    rows = []
    for name in best_first(scope):
        gun = scope["guns"][name]
        report = gun["confidence"]
        rows.append([name, show_rate(gun), show_margin(report.get("rho"), "+.2f"), report["verdict"]])
    return Table(["gun", "hit rate %", "rho", "verdict"], rows)


def faithfulness_table(scope: Report, signal: str) -> Table:
    """`signal` is "confidence" or "share". Guns without one are left out."""
    rows = []
    for name in best_first(scope):
        if "rho" in (report := scope["guns"][name].get(signal, {})):
            halves = report["halves"]
            rows.append(
                [
                    name,
                    f"{report['non_zero']:,}",
                    show_margin(report["rho"], "+.2f"),
                    _p(report["rho"]["plain_p"]),
                    show_margin(report["rho_within"], "+.2f"),
                    f"{show(halves['lower']['hit_rate'])} / {show(halves['upper']['hit_rate'])}",
                    show_margin(halves["difference"]),
                    _p(halves["plain_p"]),
                    report["verdict"],
                ]
            )
    columns = ["gun", "non-zero", "rho", "plain p", "rho within battle and power", "lower / upper half %"]
    return Table([*columns, "upper - lower", "plain p", "verdict"], rows)


def power_table(battle: Report) -> Table:
    reports = {name: battle["guns"][name]["confidence"] for name in best_first(battle)}
    by_power = {name: report["rho_by_power"] for name, report in reports.items() if "rho" in report}
    powers = list(next(iter(by_power.values()), ()))
    rows = [[name, *(show_margin(rhos[power], "+.2f") for power in powers)] for name, rhos in by_power.items()]
    return Table(["gun", *(f"rho at power {power}" for power in powers)], rows)


def pair_table(pairs: list[Report]) -> Table:
    rows = [
        [
            each["more_confident"],
            other,
            f"{each['own']['samples']:,}",
            f"{show(each['own']['hit_rate'])} / {show(each['other']['hit_rate'])}",
            show_margin(each["difference"]),
            _p(each["mcnemar_p"]),
        ]
        for pair in pairs
        for each, other in zip(pair["slices"], reversed(pair["guns"]), strict=True)
    ]
    return Table(["more confident", "than", "samples", "hit rates %", "difference", "McNemar p"], rows)


def composite_table(scope: Report) -> Table:
    rows = [
        [
            name,
            show(composite["hit_rate"]),
            *(show_margin(rival["difference"]) for rival in composite["against"].values()),
            composite["verdict"],
        ]
        for name, composite in scope["composites"].items()
    ]
    return Table(["composite", "hit %", "vs shuffle", "vs best member", "vs best gun", "verdict"], rows)


def control_table(scope: Report) -> Table:
    rows = [
        [
            name,
            str(len(composite["members"])),
            composite["against"]["best_member"]["gun"],
            composite["against"]["best_gun"]["gun"],
            " / ".join(_p(rival["mcnemar_p"]) for rival in composite["against"].values()),
            show_rate(composite["oracle"]),
            show_rate(composite["oracle_of_other_samples"]),
        ]
        for name, composite in scope["composites"].items()
    ]
    columns = ["composite", "members", "best member", "best gun", "McNemar p: shuffle / member / gun"]
    return Table([*columns, "oracle %", "oracle of other samples' aims %"], rows)


def _p(p: float | None) -> str:
    return "<1e-300" if p is not None and p < 1e-300 else show(p, spec=".2g")
