"""Real railway accident reports: US Federal Railroad Administration, form 54. The railroads coded the causes."""

import pandas as pd

from turnout_lib.datasets.downloads import fetch
from turnout_lib.logs import Logs

YEARS = range(2010, 2017)
LAST_TRAINING_YEAR = 2013
#: The files cut each narrative into fifteen columns.
_NARRATIVE = [f"NARR{i}" for i in range(1, 16)]


def load_fra() -> Logs:
    """Narratives of 2010-2016. ``label`` is the cause's first character and ``label2`` its first two.

    An accident may be reported several times, so a repeated narrative is kept only where it first appears.
    """
    table = pd.concat(_read_year(year) for year in YEARS)
    table["text"] = ["".join(parts).strip() for parts in table[_NARRATIVE].to_numpy()]
    usable = (table["text"] != "") & (table["CAUSE"].str.len() > 1)
    table = table[usable].drop_duplicates("text").reset_index(drop=True)
    meta = pd.DataFrame(
        {
            "file": "",
            "turnout": "",
            "label": table["CAUSE"].str[0],
            "label2": table["CAUSE"].str[:2],
            "year": table["year"],
        }
    )
    meta["unit"] = table["RAILROAD"] + " " + table["year"].astype(str)
    meta.attrs["unit"] = "railroad and year"
    return Logs(table["text"].tolist(), meta, "real FRA accident reports")


def _read_year(year: int) -> pd.DataFrame:
    path = fetch(f"fra/{year}.txt")
    columns = ["RAILROAD", "CAUSE", *_NARRATIVE]
    table = pd.read_csv(path, encoding="latin-1", index_col=False, usecols=columns, dtype=str, keep_default_na=False)
    return table.assign(year=year)


def split_by_year(reports: Logs, last: int = LAST_TRAINING_YEAR) -> tuple[Logs, Logs]:
    """The years up to ``last`` to train, and the later ones to test."""
    early = (reports.meta["year"] <= last).to_numpy()
    return reports[early], reports[~early]


def cause_descriptions() -> dict[str, list[str]]:
    """The official wording of every cause code, by second-level class."""
    causes = pd.read_csv(fetch("fra/causes.csv"), encoding="utf-8-sig", dtype=str, keep_default_na=False)
    wording = causes["Description"].str.strip() + ". " + causes["Category"].str.strip()
    return wording.groupby(causes["Code"].str.strip().str[:2]).agg(list).to_dict()
