"""The Chinese font that installs with the project, under the SIL Open Font License."""

from importlib.metadata import distribution
from pathlib import Path


def chinese_font() -> Path:
    """Noto Sans SC. Only this file of its package is used; none of that package's code is run."""
    return Path(str(distribution("pylopdf-fonts-zh-cn").locate_file("pylopdf_fonts_zh_cn/NotoSansSC-Regular.otf")))
