"""The Chinese font that installs with the project, under the SIL Open Font License."""

from importlib.metadata import distribution
from pathlib import Path

#: From here on Unicode holds Chinese characters and their punctuation.
FIRST_CHINESE = "\u2e80"
#: The entries of a font's name table that hold its licence, which must travel with it.
_LICENCE_NAMES = (13, 14)


def chinese_font() -> Path:
    """Noto Sans SC. Only this file of its package is used; none of that package's code is run."""
    return Path(str(distribution("pylopdf-fonts-zh-cn").locate_file("pylopdf_fonts_zh_cn/NotoSansSC-Regular.otf")))


def chinese_font_for(text: str) -> bytes:
    """The font, cut down to the Chinese characters of ``text`` so that a page can carry it."""
    import uharfbuzz

    wanted = uharfbuzz.SubsetInput()
    beyond_ascii = text.encode().translate(None, bytes(range(128))).decode()  # a large report is nearly all ASCII
    wanted.unicode_set.update({ord(character) for character in set(beyond_ascii) if character >= FIRST_CHINESE})
    wanted.layout_feature_tag_set.clear()
    wanted.name_id_set.update(_LICENCE_NAMES)
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
    return uharfbuzz.subset(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(chinese_font()))), wanted).blob.data
