"""Notes and errors as pairs of English and Chinese, which a store keeps and a page chooses between."""

from typing import Any

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.logs import Logs
from turnout_lib.notes import Note, Wording, in_language

#: The order of a pair.
LANGUAGES = ("en", "zh")
#: A page lists so many of the skipped rows; skipped.csv has them all.
MOST_SKIPPED = 200
_UNTRANSLATED = Wording("{message}", "未能完成，原因（英文）：{message}")


def in_both_languages(note: str) -> list[str]:
    """A note's English and its Chinese."""
    return [in_language(note, language) for language in LANGUAGES]


def error_in_both_languages(error: Exception) -> list[str]:
    """An error's message. One that has no Chinese is quoted in English, after a few words that say so."""
    message = error.args[0] if isinstance(error, InputError) else str(error) or type(error).__name__
    return in_both_languages(message if isinstance(message, Note) else _UNTRANSLATED(message=message))


def reading_notes(data: Curves | Logs) -> dict[str, Any]:
    """What was assumed and what was skipped in reading a file."""
    skipped = data.skipped.head(MOST_SKIPPED).itertuples(index=False)
    return {
        "notes": [in_both_languages(note) for note in data.notes],
        "skipped": [[file, int(row), *in_both_languages(reason)] for file, row, reason in skipped],
        "skipped_count": len(data.skipped),
    }
