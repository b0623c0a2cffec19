"""``TextClassifier`` beside the best simple rival that was given the same inputs."""

import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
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
            gain = interval(draws[ours] - draws[rival])
            rows.append(
                {
                    "data": setting,
                    "both are given": given,
                    "ours": f"{scores[ours]:.3f}",
                    "rival": f"{scores[rival]:.3f}",
                    "gain": f"{gain:+.3f}",
                    "ahead": "ours" if gain.low > 0 else "the rival" if gain.high < 0 else "not clear",
                }
            )
    return pd.DataFrame(rows)


def beside_transformer(reports: Evidence) -> pd.DataFrame:
    """Macro-F1 and times of ours, the simple rival and the fine-tuned transformer, all given labels alone."""
    rows = {}
    for setting in (text.FEW, text.ALL):
        draws = pooled(reports, setting, "macro-F1")
        for method in (text.OURS, text.TRANSFORMER, text.BASELINE):
            rows[setting, method] = {
                "macro-F1": f"{interval(draws[method]).value:.3f}",
                "less ours": f"{interval(draws[method] - draws[text.OURS]):+.3f}" * (method != text.OURS),
                "accuracy": f"{reports.draws(setting, method, 'accuracy').estimate:.1%}",
                "seconds to fit": f"{reports.draws(setting, method, 'fit seconds').estimate:,.1f}",
                "ms a report": f"{reports.draws(setting, method, 'ms a prediction').estimate:.2g}",
            }
    return pd.DataFrame(rows).T.rename_axis(["data", "method"]).reset_index()


def worth_of_help(reports: Evidence) -> list[str]:
    """What each further input adds to our model's macro-F1, from few reports and from all."""
    steps = {
        "Descriptions change": (text.DESCRIBED, text.OURS),
        "On top of them, the encoder changes": (text.ENCODED, text.DESCRIBED),
        "On top of them, unlabelled reports change": (text.SELF_TAUGHT, text.DESCRIBED),
    }
    by_size = {"386 reports": pooled(reports, text.FEW, "macro-F1"), "all": pooled(reports, text.ALL, "macro-F1")}
    sentences = []
    for subject, (given, without) in steps.items():
        gains = [
            f"{interval(draws[given] - draws[without]):+.3f} from {size}"
            for size, draws in by_size.items()
            if given in draws
        ]
        sentences.append(f"{subject} our macro-F1 by {', and by '.join(gains)}.")
    return sentences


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
