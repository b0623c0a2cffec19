"""On-board logs and fault reports: a table of text, or a folder of files with a table of labels."""

import unicodedata
from pathlib import Path

import pandas as pd

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.errors import InputError
from turnout_lib.logs import Logs
from turnout_lib.readers import wordings
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.formats import TABLES
from turnout_lib.readers.labels import file_key, first_with_labels, label_columns, look_up
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks, count_reasons, skipped_table
from turnout_lib.readers.sources import Source, is_collection, list_sources
from turnout_lib.readers.spelling import each
from turnout_lib.readers.tables import read_tables, tables_of
from turnout_lib.readers.text import decode, read_text
from turnout_lib.readers.turnouts import name_turnouts

LOG_FILES = (".txt", ".log")
_LABEL_TABLES = ("labels", "标签")
#: Two logs with the same text are duplicates only if their other columns, called their circumstances, agree too. The
#: columns below don't count as circumstances: they only number the rows, or are compared once their spelling is tidied.
_NOT_CIRCUMSTANCES = ("text", "label", "label2", "turnout", "file", "serial", "operation_id", "sample", "ignore")


class NoLogsError(InputError):
    """A file or folder holds nothing that could be a log."""


def read_logs(path: str | Path, labels: str | Path | None = None, options: ReadOptions | None = None) -> Logs:
    """Read on-board logs or fault reports.

    Parameters
    ----------
    path : str or Path
        A table with a ``text`` column and, optionally, ``label``, ``label2``, ``train``, ``time`` and ``file``; or a
        folder or zip archive of such tables or of ``.txt`` and ``.log`` files; or one such file.
    labels : str or Path, optional
        A table with ``file``, ``label`` and, optionally, ``label2`` and ``train``. In a folder, a table called ``labels``
        is found without being named.
    options : ReadOptions, optional
        Settles what the files leave open.

    Returns
    -------
    Logs
        The ``texts``, and a row of ``meta`` for each. Empty logs are listed in ``skipped``, and so are those that repeat
        an earlier one's text, labels, train and time.

    Raises
    ------
    InputError
        If there is no text, or the labels don't fit it.

    Examples
    --------
    >>> from turnout_lib import read_logs
    >>> from turnout_lib.files import SHIPPED
    >>> logs = read_logs(SHIPPED / "data" / "samples" / "log-folder")
    >>> len(logs), logs.meta["label2"][0]
    (4, 'radio timeout')
    """
    path = Path(path)
    options = options or ReadOptions()
    remarks = Remarks()
    sources = list_sources(path, Path(labels) if labels else None)
    listed = label_columns(Path(labels), options) if labels else None
    if any(source.path.suffix in LOG_FILES for source in sources):
        if listed is None and (table := next(filter(_is_label_table, sources), None)):
            listed = first_with_labels(tables_of(table, options, remarks), table.name, options)
            sources.remove(table)
        logs = _from_files(sources, options, remarks)
    else:
        logs = _from_tables(path, Path(labels) if labels else None, options, remarks)
    if listed is not None:
        logs = _with_labels(logs, listed, remarks)

    logs = name_turnouts(logs.assign(station=""), remarks)
    logs = logs.assign(
        text=[_tidy_lines(text) for text in logs["text"]],
        label=spell_labels(logs["label"], options),
        label2=spell_labels(logs["label2"], options),
    )
    is_empty = logs["text"] == ""
    is_repeat = logs.duplicated(["text", "label", "label2", "turnout", "time", "circumstances"]) & ~is_empty
    for unwanted, reason in ((is_empty, wordings.NO_TEXT), (is_repeat, wordings.DUPLICATE)):
        for file, row in logs.loc[unwanted, ["file", "row"]].itertuples(index=False):
            remarks.skip(file, [row], reason)
    logs = logs[~is_empty & ~is_repeat].reset_index(drop=True)
    if logs.empty:
        raise InputError(f"{path.name}: holds no text.")
    return Logs(
        texts=logs["text"].tolist(),
        meta=logs[["file", "turnout", "label", "label2", "time"]],
        source=path.name,
        simulated=bool(logs["simulated"].any()),
        notes=count_reasons(remarks.skipped, wordings.ROWS) + remarks.notes,
        skipped=skipped_table(remarks.skipped),
    )


def read_lexicon(path: str | Path) -> list[str]:
    """A fault lexicon: a word or phrase on each line."""
    entries = [line.strip() for line in read_text(Path(path)).splitlines() if line.strip()]
    if not entries:
        raise InputError(f"{Path(path).name}: the lexicon is empty.")
    return entries


def _tidy_lines(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()


def _is_label_table(source: Source) -> bool:
    return source.path.stem in _LABEL_TABLES and source.path.suffix in TABLES


def _facts(columns: Columns) -> pd.DataFrame:
    """What each row says of its log. The time stays text, since nothing is computed from it."""
    facts = pd.DataFrame({role: columns.text(role) for role in ("label", "label2", "turnout")})
    # In a corrected operations.csv, level1 is the first-level class and the diagnosis is the finer one.
    if "diagnosis" in columns.at:
        facts["label2"] = columns.text("diagnosis").replace(UNKNOWN, "")
        facts["label"] = columns.labels.where(facts["label2"] != "", "")
    return facts.assign(time=columns.clock(), simulated=columns.simulated)


def _with_labels(logs: pd.DataFrame, listed: Columns, remarks: Remarks) -> pd.DataFrame:
    if "file" not in listed.at:
        raise InputError(f"{listed.table.name}: needs a 'file' column that names each log.")
    wanted = each(logs["file"], file_key).to_frame("file")
    keys = each(listed.text("file"), file_key).to_frame("file")
    found = look_up(wanted, keys, _facts(listed), listed.table.name, remarks)
    listed.note_unused(remarks)
    found[["turnout", "time"]] = found[["turnout", "time"]].mask(found[["turnout", "time"]] == "")
    return logs.assign(**found.fillna(logs[list(found)]))


def _from_tables(path: Path, labels: Path | None, options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    parts = []
    for table in read_tables(path, options, remarks, leave_out=labels):
        columns = Columns(table, options)
        if "text" not in columns.at:
            remarks.skip(table.name, table.all_rows, wordings.TABLE_WITHOUT_TEXT)
            continue
        remarks.skip(table.name, table.not_data, wordings.NOT_DATA)
        circumstances = columns.blank
        for at, header in enumerate(columns.headers):
            if table.header[at] and header.role not in _NOT_CIRCUMSTANCES:
                circumstances = circumstances + "\n" + table.column(at)
        names = columns.text("file")
        names = names.where(names != "", [f"{table.name} row {row}" for row in table.index])
        parts.append(
            _facts(columns).assign(text=columns.text("text"), file=names, row=table.index, circumstances=circumstances)
        )
        columns.note_unused(remarks)
    if not parts and is_collection(path):
        raise NoLogsError(f"{path}: holds no {' or '.join(LOG_FILES)} files, and no table with a 'text' column.")
    if not parts:
        raise NoLogsError(f"{path.name}: no 'text' column. Rename it, or set read.columns: {{YOUR HEADER: text}}.")
    return pd.concat(parts, ignore_index=True)


def _from_files(sources: list[Source], options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """A log for each file. Its subfolder may be a train or a day, so it counts among its circumstances."""
    logs = []
    for source in sources:
        if source.path.suffix in LOG_FILES:
            logs.append(
                (source.name, decode(source.name, source.read(), options.encoding).text, str(source.path.parent))
            )
        else:
            remarks.note(wordings.NOT_A_LOG(file=source.name))
    frame = pd.DataFrame(logs, columns=["file", "text", "circumstances"])
    return frame.assign(row=1, label="", label2="", turnout="", time="", simulated=False)
