"""What ``turnout train`` prints."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from turnout_lib.evaluation.intervals import Interval
from turnout_lib.notes import counted
from turnout_lib.station.model.trained import Model


def describe(model: Model) -> str:
    """What was trained, how well it did on data that it hadn't seen, and what it left out."""
    origin = f"{model.source}{' (simulated)' if model.simulated else ''}"
    facts = model.scores
    if not facts:
        return f"{origin} has no labelled faults, so the model is a reference of what is healthy; it has no score."
    trained = f"Trained {model.method} on {origin}: {_counted(facts['classes'])}"
    return "\n".join([trained, *_scores(model), *_left_out(facts, model.channels)])


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items())


def _scores(model: Model) -> Iterator[str]:
    facts = model.scores
    if "protocol" in facts:
        yield facts["protocol"]
    if "scores" in facts:
        is_tool = model.kind == "curves" and not facts.get("names only")
        of_what = " of 'turnout diagnose' with this model" if is_tool else ""
        yield f"Held-out scores{of_what}, with 95% intervals:"
        for name, found in facts["scores"].items():
            yield f"  {name}: {Interval(**found):{'.2f' if name == 'cost' else '.1%'}}"
        if largest := facts.get("largest class"):
            yield f"Always guessing the largest class, {largest['name']}, has an accuracy of {largest['accuracy']:.1%}."
            if facts["scores"]["accuracy"]["low"] <= largest["accuracy"]:
                yield "The model's accuracy is not clearly above that."
    else:
        yield "The model can't be scored, since that takes two classes that can be tested. It is trained on them all."
    classes_by_need = defaultdict(list)
    for name, needs in facts.get("needs", {}).items():
        classes_by_need[needs].append(name)
    for needs, names in classes_by_need.items():
        yield f"For a score that can be relied on, each of these needs {needs}: {', '.join(names)}."


def _left_out(facts: Mapping[str, Any], channels: tuple[str, ...]) -> Iterator[str]:
    if facts.get("names only"):
        yield (
            "The labels have no healthy class, so the model can't tell a healthy throw from a fault, and holds no reference. "
            "It only names the throws that 'turnout diagnose' flags. If one class means healthy, train again with "
            f"--set read.normal_label={max(facts['classes'], key=facts['classes'].get)}"
        )
    if count := facts.get("taken as healthy"):
        yield f"No label says healthy, so the reference chose {counted(count, 'unlabelled throw')} to stand for normal."
    if circumstances := facts.get("not faults"):
        yield (
            f"These labels name a circumstance or a status, not a fault that a curve can show, so they aren't learnt: "
            f"{_counted(circumstances)}. "
            "List tests and replacements with --maintenance."
        )
    if others := facts.get("without classifier"):
        yield (
            f"The classifier reads {', '.join(channels)}. Labelled throws with gaps or other channels, {_counted(others)}, "
            "are kept in the reference, and their labels are given to throws of the same stage and symptom."
        )
