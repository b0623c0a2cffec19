"""The same chapters on a station's files."""

import json
from dataclasses import replace

from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.writers import write_curves, write_logs

HOSTILE = "<img src=x onerror=alert(1)> $\\bad{$ {{ 7*7 }} 卡阻"


def results(out):
    return {path.stem: json.loads(path.read_text("utf-8")) for path in (out / "results").iterdir()}


def test_labelled_curves_and_logs_with_awkward_names(turnout, visit, tmp_path):
    fleet = simulate_fleet("S700K", {"normal": 150, "hard locking": 25, "hard unlocking": 25}, 5, 900).resample(0.1)
    meta = fleet.meta.replace({"hard locking": HOSTILE, "hard unlocking": "=1+1", "sim900-01": HOSTILE})
    write_curves(replace(fleet, meta=meta, simulated=False), curves := tmp_path / "站 $x$.csv")
    logs = simulate_logs(120, seed=900)
    logs = replace(logs, texts=[f"{HOSTILE}\n{t}" for t in logs.texts], meta=logs.meta.replace({"radio": HOSTILE}))
    write_logs(replace(logs, simulated=False), tmp_path / "日志")
    said = turnout(
        "build", "--quick", "--curves", curves, "--logs", tmp_path / "日志", "--out", out := tmp_path / "out"
    )
    assert "warning" not in said.stdout
    for name, result in results(out).items():
        if "source" in result:
            assert result["own_data"], name
            assert ("needs" in result) == (name == "som-lstm")
            assert result.get("seeds", [0]) == [0]
            assert "Your data" in visit(out / f"html/{name}.html").inner_text("article")
        assert "<img src=x" not in (text := (out / f"html/{name}.html").read_text("utf-8"))
        assert str(tmp_path) not in text
    assert HOSTILE in visit(out / "html/labeled-lda.html").inner_text("article")
    assert "which are not on your data" in visit(out / "html/index.html").inner_text("article")


def test_the_real_export_as_it_is(turnout, export, tmp_path):
    chapters = ["turnouts", "masked-autoencoder", "som-lstm", "comparison", "curve-classifier", "your-station"]
    assert "warning" not in turnout("build", *chapters, "--curves", export, "--out", tmp_path).stdout
    found = results(tmp_path)
    assert all(
        "needs labels" in found[name]["needs"] for name in ("masked-autoencoder", "comparison", "curve-classifier")
    )
    assert "never joined" in found["som-lstm"]["needs"]
    assert found["your-station"]["operations"] == 206
    assert "not part of this build" in (tmp_path / "html/dbn-elm.html").read_text("utf-8")
