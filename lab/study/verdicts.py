"""The study's findings in plain sentences."""

from typing import Any

from ..range.clusters import show, show_rate
from .faithfulness import VERDICTS
from .tables import best_first

FEW_ROUNDS = 10
MEANINGS = {
    "faithful": "hits more when it is confident",
    "anti-faithful": "hits less when it is confident",
    "useless": "its confidence says next to nothing",
    "undecided": "too few rounds to judge its confidence",
    "no signal": "its confidence never changes",
}


def verdicts(document: dict[str, Any]) -> list[str]:
    pooled = document["pooled"]
    best = best_first(pooled)[0]
    lines = [
        f"The best gun is {best}, with a hit rate in percent of {show_rate(pooled['guns'][best])}.",
        *_on_confidences(document),
    ]
    pairs = [" with ".join(pair["guns"]) for pair in pooled["pairs"] if pair["complementary"]]
    if pooled["pairs"]:
        lines.append(f"Complementary pairs, of {len(pooled['pairs'])} tried: {'; '.join(pairs) or 'none shown'}.")
    lines += [_on_composite(name, document) for name in pooled["composites"]]
    if not pooled["composites"]:
        lines.append("There is no composite: it takes two guns whose confidence varies on train.")
    elif "faithful" not in pooled["composites"]:
        lines.append("There is no composite of faithful guns: it takes two that are faithful on train.")
    if pooled["rounds"] < FEW_ROUNDS:
        lines.append(f"Held-out rounds: only {pooled['rounds']}, too few to show any but a large effect.")
    return [*lines, "Recordings are open loop: this study can veto a design, and only a live A/B can accept one."]


def _on_confidences(document: dict[str, Any]) -> list[str]:
    reports = {name: gun["confidence"] for name, gun in document["pooled"]["guns"].items()}
    lines = []
    for verdict in VERDICTS:
        if names := [name for name, report in reports.items() if report["verdict"] == verdict]:
            lines.append(f"{verdict.capitalize()} ({MEANINGS[verdict]}): {', '.join(names)}.")
    across_only = [
        name for name, report in reports.items() if report["verdict"] == "faithful" != report["verdict_within"]
    ]
    if across_only:
        lines.append(f"Faithful when pooled, but not shown to be within a battle and power: {', '.join(across_only)}.")
    return [*lines, f"For the gate, faithful on both train and test: {', '.join(document['faithful']) or 'none'}."]


def _on_composite(name: str, document: dict[str, Any]) -> str:
    composite, battles = document["pooled"]["composites"][name], document["test"]
    unbeaten = dict.fromkeys(
        f"{rival['gun'] or 'its shuffle'} ({show(rival['hit_rate'])}%)"
        for rival in composite["against"].values()
        if not rival["beaten"]
    )
    why = f"does not clearly beat {' or '.join(unbeaten)}" if unbeaten else "beats its shuffle and every single gun"
    vetoes = sum(battle["composites"][name]["verdict"] == "vetoed" for battle in battles)
    return (
        f'Composite "{name}" is {composite["verdict"]}: at {show(composite["hit_rate"])}% it {why}. '
        f"Battles that veto it: {vetoes} of {len(battles)}. Its members: {', '.join(composite['members'])}."
    )
