"""Which subfolders are stations."""

import re
from pathlib import PurePosixPath

import pandas as pd

from turnout_lib.readers import cells, wordings
from turnout_lib.readers.class_names import HEALTHY, class_key
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import each, squash
from turnout_lib.readers.turnouts import turnout_key

#: Words for a stretch of time or a batch of files.
_BATCH_WORDS = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?"
    r"|(mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|mon|tue|wed|thu|fri|sat|sun|spring|summer|autumn|winter"
    r"|days?|weeks?|wk|months?|years?|q|daily|weekly|monthly|last|this|by|first|second|third|before|after|early|late"
    r"|data|exports?|curves?|files?|raw|csv|xlsx|zip|old(er)?|new(er)?|latest|history|archived?|backup|copy|of|batch|part"
    r"|run|dump|sub|folder|dir|more|extra|misc|train(ing)?|test(ing)?"
)
#: What can't be part of a station's name: a date, one of the words above, or their Chinese equivalents.
_NOT_A_NAME = re.compile(
    r"(?<!\d)(19|20)\d\d([-_.年 ]?[qw]?\d\d?月?([-_. ]?\d\d?日?)?|年)?(?!\d)"
    rf"|(?<![a-z])({_BATCH_WORDS})(?![a-z])[-_ (]*\d*"
    r"|第?[\d一二三四五六七八九十]+(月份?|日|周|天|批|季度)|星期.|周[一二三四五六日]$|[上下]半年"
    r"|数据|导出|曲线|备份|副本|历史|原始|^[新旧]$|^\d\d?([-_.]\d\d?)?$",
    re.IGNORECASE,
)
_STATIONS_NAMED = 5


def stations_from_folders(traces: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> pd.Series:
    """Each trace's ``station``: the one that its row states or, failing that, the one that its subfolders name.

    A subfolder names none if it is called after a date, a batch of files, or its own turnout, channel, direction or class.
    """
    nested = traces[(traces["station"] == "") & traces["file"].str.contains("/", regex=False)]
    if options.station_folders is False or nested.empty:
        return traces["station"]
    contents = nested[["file", "turnout", "channel", "direction", "label"]].drop_duplicates().groupby("file")
    folders = {str(file): PurePosixPath(str(file)).parent.parts for file, _ in contents}
    # Where one folder is called "normal", its neighbours at that depth are classes too.
    class_depths = {depth for parts in folders.values() for depth, part in enumerate(parts) if squash(part) in HEALTHY}
    stations = {}
    for file, rows in contents:
        names = list(folders[str(file)])
        if not options.station_folders:
            names = [
                name for depth, name in enumerate(names) if depth not in class_depths and not _describes(name, rows)
            ]
            names = [_NOT_A_NAME.sub("", name).strip("-_. ()") for name in names]
        stations[file] = "/".join(filter(None, names))
    if not options.station_folders and (found := sorted(set(stations.values()) - {""})):
        remarks.note(wordings.FOLDERS_AS_STATIONS(names=", ".join(found[:_STATIONS_NAMED])))
    return traces["station"].where(traces["station"] != "", each(traces["file"], lambda file: stations.get(file, "")))


def _describes(folder: str, rows: pd.DataFrame) -> bool:
    """Whether a folder is named after the one turnout, channel, direction or label that a file's rows have."""
    keys = {"turnout": turnout_key, "channel": cells.channel, "direction": cells.direction, "label": class_key}
    return any({key(cell) for cell in rows[name].unique()} == {key(folder)} for name, key in keys.items())
