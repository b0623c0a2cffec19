"""``TextClassifier`` beside the best simple rival that was given the same inputs."""

import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Interval, interval
from turnout_lib.studies.comparisons import text
from turnout_lib.studies.standings import pooled


def same_inputs(reports: Evidence) -> pd.DataFrame:
    """Macro-F1 for each data set and each kind of help. The gain is a paired difference, with its 95% interval."""
    rows = []
    for setting in (text.FEW, text.ALL, text.LOGS):
        draws = pooled(reports, setting, "macro-F1")
        for given, (ours, rivals) in text.MATCHES.items():
            if ours not in draws:
                continue
            scores = {name: interval(draws[name]).value for name in (ours, *rivals)}
            rival = max(rivals, key=scores.__getitem__)
            lead = gain(reports, setting, ours, rival)
            rows.append(
                {
                    "data": setting,
                    "both are given": given,
                    "ours": f"{scores[ours]:.3f}",
                    "rival": f"{scores[rival]:.3f}",
                    "gain": f"{lead:+.3f}",
                    "ahead": "ours" if lead.low > 0 else "the rival" if lead.high < 0 else "not clear",
                }
            )
    return pd.DataFrame(rows)


def beside_transformer(reports: Evidence) -> pd.DataFrame:
    """Scores and times of ours, the fine-tuned transformer and the simple rivals, on all the reports with labels alone."""
    scores = {"macro-F1": ".3f", "accuracy": ".1%", "fit seconds": ",.1f", "ms a prediction": ".2g"}
    return reports.table(text.ALL, scores, [text.OURS, text.TRANSFORMER, text.WORD_SVM, text.BASELINE])


def gain(reports: Evidence, setting: str, method: str, other: str) -> Interval:
    """A method's macro-F1 less an ``other``'s, as a paired difference."""
    return interval(reports.draws(setting, method, "macro-F1") - reports.draws(setting, other, "macro-F1"))


def speeds(reports: Evidence) -> list[str]:
    """For each size of training set, the time to fit and to predict, beside that of the rival."""
    sentences = []
    for setting in (text.FEW, text.ALL):
        fit, predict = (
            [interval(reports.draws(setting, method, measure)).value for method in (text.OURS, text.BASELINE)]
            for measure in ("fit seconds", "ms a prediction")
        )
        sentences.append(
            f"{setting}: ours fits in {fit[0]:.2g} s, its cross-validation included, and reads a report in "
            f"{predict[0]:.2g} ms. Character TF-IDF takes {fit[1]:.2g} s and {predict[1]:.2g} ms."
        )
    return sentences
