"""What a file was found to hold."""

from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.curves.container import UNITS, Curves
from turnout_lib.logs import Logs
from turnout_lib.notes import counted
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.layouts.headless import NoCurvesError
from turnout_lib.readers.logs import NoLogsError, read_logs
from turnout_lib.readers.options import ReadOptions


def read_any(path: Path, labels: Path | None, options: ReadOptions) -> Curves | Logs:
    """Curves, or logs if ``path`` holds no samples but does hold text."""
    try:
        return read_curves(path, labels, options)
    except NoCurvesError as no_curves:
        try:
            return read_logs(path, labels, options)
        except NoLogsError:
            raise no_curves from None


def summarise(data: Curves | Logs) -> dict[str, Any]:
    """Counts, units, period and notes, in types that JSON can hold."""
    meta = data.meta
    facts: dict[str, Any] = {"source": data.source, "simulated": data.simulated}
    if isinstance(data, Logs):
        facts |= {"logs": len(data), "labels": _counts(meta["label"]), "labels2": _counts(meta["label2"])}
    else:
        peaks = pd.DataFrame(data.peaks, columns=data.channels).median().dropna()
        lengths = data.lengths
        times = meta["time"].dropna()
        facts |= {
            "operations": len(data),
            "turnouts": len(_counts(meta["turnout"])),
            "channels": list(data.channels),
            "units": {name: UNITS.get(name, "unknown") for name in data.channels},
            "median_peak": {name: round(peak, 3) for name, peak in peaks.items()},
            "samples": [int(lengths.min()), int(lengths.max())],
            "interval_s": sorted(meta["interval_s"].unique().tolist()),
            "period": [str(times.min()), str(times.max())] if len(times) else [],
            "directions": _counts(meta["direction"]),
            "labels": _counts(meta["label"]),
        }
    return facts | {"skipped_rows": len(data.skipped), "notes": data.notes}


def _counts(column: pd.Series) -> dict[str, int]:
    return {str(name): int(n) for name, n in column[column != ""].value_counts().sort_index().items()}


def describe(facts: dict[str, Any]) -> str:
    """``summarise`` in words."""
    what = (
        counted(facts["logs"], "log")
        if "logs" in facts
        else f"{counted(facts['operations'], 'operation')} of {counted(facts['turnouts'], 'turnout')}"
    )
    lines = [f"{facts['source']}: {what}" + (" (simulated)" if facts["simulated"] else "")]
    if "channels" in facts:
        spelt = {"A": "amperes", "W": "watts", "V": "volts", "unknown": "unknown units"}
        lines += [
            f"  channel {name}: in {spelt[unit]}, median peak {facts['median_peak'].get(name, 'unknown')}"
            for name, unit in facts["units"].items()
        ]
        intervals = " or ".join(f"{1000 * seconds:g}" for seconds in facts["interval_s"])
        lines += [f"  samples: {facts['samples'][0]} to {facts['samples'][1]} a curve, {intervals} ms apart"]
        lines += [f"  period: {' to '.join(facts['period']) or 'no times given'}"]
    for key in ("directions", "labels", "labels2"):
        if key in facts:
            lines.append(f"  {key}: {', '.join(f'{name} ({n})' for name, n in facts[key].items()) or 'none'}")
    return "\n".join([*lines, *(f"  note: {note}" for note in facts["notes"])])
