"""Which of a station's turnouts the SOM-LSTM chapter can follow."""

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Page
from turnout_lib.curves.container import Curves, concatenate
from turnout_lib.errors import InputError
from turnout_lib.evaluation.splits import units
from turnout_lib.studies.papers.som.history import histories, is_faulty, training_size, why_unfit


def follow(page: Page, turnout: str, window: int) -> Curves:
    """Keep every turnout whose history can be used, or the one named, and return one to follow step by step.

    If none can be used, the page ends.
    """
    every = {history.meta["turnout"].iloc[0]: history for history in histories(page.data)}
    if turnout and turnout not in every:
        raise InputError(f"No turnout {turnout!r} in {page.data.source}.")
    wanted = {turnout: every[turnout]} if turnout and page.own else every
    reasons = pd.Series({name: why_unfit(history, window) for name, history in wanted.items()})
    fit = [wanted[name] for name in reasons.index[reasons == ""]]
    unfit = "; ".join(f"{count} with {reason}" for reason, count in reasons[reasons != ""].value_counts().items())
    if not fit:
        page.stop(
            f"The experiment follows each turnout through its own history, and no history here can be used: {unfit}. "
            "Throws of different machines are never joined into one series."
        )
    if page.own:
        page.data = concatenate(fit)
        show.say(
            f"Histories that can be used: {len(fit)} of {len(wanted)}." + (f" Left out: {unfit}." if unfit else "")
        )
    page.unit = units(next(histories(page.data))).kind
    page.unseen = "later throws"
    chosen = every[turnout] if turnout else max(fit, key=lambda history: (_has_incident(history), len(history)))
    order = "of time" if chosen.meta["time"].notna().all() else "of the file, since some have no time"
    show.say(
        f"The steps below follow turnout {chosen.meta['turnout'].iloc[0]}: {len(chosen):,} throws, in order {order}."
    )
    return chosen


def _has_incident(history: Curves) -> bool:
    return bool(is_faulty(history)[training_size(len(history)) :].any())
