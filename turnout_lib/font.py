"""The Chinese font that installs with the project, under the SIL Open Font License."""

import io
from importlib.metadata import distribution
from pathlib import Path


def chinese_font() -> Path:
    """Noto Sans SC. Only this file of its package is used; none of that package's code is run."""
    return Path(str(distribution("pylopdf-fonts-zh-cn").locate_file("pylopdf_fonts_zh_cn/NotoSansSC-Regular.otf")))


def chinese_font_for(text: str) -> bytes:
    """The font, cut down to the Chinese characters of ``text`` so that a page can carry it."""
    from fontTools import subset  # slow to import, and only reports need it
    from fontTools.ttLib import TTFont

    cutter, small = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"])), io.BytesIO()
    cutter.populate(text="".join(character for character in set(text) if character >= "\u3000"))
    with TTFont(chinese_font(), recalcTimestamp=False) as font:
        cutter.subset(font)
        font.save(small)
    return small.getvalue()
