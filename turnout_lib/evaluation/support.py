"""Whether a test set can bear a verdict."""

import pandas as pd

from turnout_lib.evaluation.splits import Data, units

#: A class counts as tested with so many test records, from so many units.
FEWEST_RECORDS, FEWEST_CLASS_UNITS = 5, 2
#: With fewer test units than this, a 95% interval holds the truth less than 93 times in 100.
FEWEST_UNITS = 8
#: At least this share of the classes must be tested, or a mean over classes rests on guesses.
TESTED_SHARE = 0.5


def class_support(train: Data, test: Data) -> pd.DataFrame:
    """For each class: its records on each side, its test units, and whether that is enough to call it tested."""
    columns = {
        "to train": pd.Series(train.labels).value_counts(),
        "to test": pd.Series(test.labels).value_counts(),
        "test units": pd.Series(units(test).of_rows).groupby(test.labels).nunique(),
    }
    table = pd.DataFrame(columns).fillna(0).astype(int)
    enough = (table["to test"] >= FEWEST_RECORDS) & (table["test units"] >= FEWEST_CLASS_UNITS)
    return table.assign(tested=enough & (table["to train"] > 0))


def shortfall(train: Data, test: Data) -> str:
    """Why this split is too small for a verdict; empty if it is large enough."""
    tested = class_support(train, test)["tested"]
    if tested.sum() < max(2, TESTED_SHARE * len(tested)):
        return (
            f"only {tested.sum()} of {len(tested)} classes can be tested. A class needs a training example, and "
            f"{FEWEST_RECORDS} test records from {FEWEST_CLASS_UNITS} machines or spells of time"
        )
    members, unit = units(test)
    if len(set(members)) < FEWEST_UNITS:
        return f"the test set has {len(set(members))} independent units (each a {unit}), and a verdict needs {FEWEST_UNITS}"
    return ""
