"""Runs the study on DrussGT, and puts its tables and verdicts into docs/figures.md."""

import argparse
import re
from pathlib import Path
from typing import Any

from gunrack.lab.pool import usable_cores
from gunrack.lab.range.jobs import plan
from gunrack.lab.study import tables
from gunrack.lab.study.page import study_page
from gunrack.lab.study.run import run_study

PAGE = Path(__file__).resolve().parent.parent / "docs" / "figures.md"
FIRST_MOVING_ROUND = 3  # DrussGT opens these battles by standing still
GENERATED = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)


def markdown(table: tables.Table) -> str:
    rule = ["---"] + ["---:"] * (len(table.columns) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in (table.columns, rule, *table.rows))


def figures(document: dict[str, Any], later: dict[str, Any]) -> str:
    pooled, battles = document["pooled"], document["test"]
    arms = [
        [
            name,
            *(f"{each['composites'][name]['hit_rate']:.1f}, {each['composites'][name]['verdict']}" for each in battles),
        ]
        for name in pooled["composites"]
    ]
    best = [(each["guns"], tables.best_first(each)[0]) for each in battles]
    arms.append(["best gun", *(f"{guns[name]['hit_rate']:.1f}, {name}" for guns, name in best)])
    blocks = [
        f"{pooled['samples']:,} held-out samples in {pooled['rounds']} rounds; {document['rows']:,} rows with train.",
        "\n".join(f"- {line}" for line in document["verdicts"]),
        markdown(tables.verdict_table(pooled)),
        "Confidence:",
        markdown(tables.faithfulness_table(pooled, "confidence")),
        "Confidence as a share of the gun's weight:",
        markdown(tables.faithfulness_table(pooled, "share")),
        "Composites:",
        markdown(tables.composite_table(pooled)),
        markdown(tables.control_table(pooled)),
        markdown(tables.Table(["hit % by battle", *(Path(each["file"]).name.split(".")[0] for each in battles)], arms)),
    ]
    if pairs := [pair for pair in pooled["pairs"] if pair["complementary"]]:
        blocks += ["Complementary pairs:", markdown(tables.pair_table(pairs))]
    blocks += [f"With `--from-round {FIRST_MOVING_ROUND}`:", markdown(tables.verdict_table(later["pooled"]))]
    blocks += [markdown(tables.composite_table(later["pooled"]))]
    blocks += [line for line in later["verdicts"] if line.startswith("Complementary")]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("battles", type=Path, help="a folder with train/ and test/")
    parser.add_argument("--html", type=Path)
    parser.add_argument("--workers", type=int, default=usable_cores())
    options = parser.parse_args()
    sides = [options.battles / "train"], [options.battles / "test"]
    document, later = (
        run_study(*(plan(side, "DrussGT", from_round=first) for side in sides), workers=options.workers)
        for first in (1, FIRST_MOVING_ROUND)
    )
    PAGE.write_text(
        GENERATED.sub(lambda _: figures(document, later), PAGE.read_text(encoding="utf-8")), encoding="utf-8"
    )
    if options.html:
        study_page(document, {"command": f"benchmarks/study_figures.py {options.battles}"}).write(options.html)
    print("\n".join(document["verdicts"]))
