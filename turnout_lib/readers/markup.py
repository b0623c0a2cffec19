"""The rows of a web page or of an Excel 2003 XML workbook. Many monitors export one of these under the name ``.xls``."""

import io
import re
from collections.abc import Iterator

from lxml import etree

_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
#: Markup opens with a tag. It must also close one or begin a row, since a CSV file's first header may be ``<turnout>``.
_MARKUP = re.compile(r"\s*<[a-z?!].*?(</|/>|<tr\b)", re.IGNORECASE | re.DOTALL)
#: No cell spans more columns, or skips more rows, than a sheet of Excel has.
_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576


def kind_of_markup(head: str) -> str | None:
    """``Excel XML``, ``HTML``, ``MHTML`` or ``XML``, by the start of a text; None if it is none of them."""
    if head.lstrip().lower().startswith("mime-version:"):
        return "MHTML"
    if not _MARKUP.match(head):
        return None
    if re.search(r"<(html|tr)[\s>]", head, re.IGNORECASE):
        return "HTML"
    return "Excel XML" if _EXCEL.strip("{}") in head else "XML"


def html_rows(utf8: bytes) -> Iterator[list[str]]:
    """The rows of all a page's tables, one under another, as Excel shows them. A ``rowspan`` repeats its cell in each row."""
    from_above: dict[int, list[str]] = {}
    for _, row in etree.iterparse(io.BytesIO(utf8), tag="tr", html=True, encoding="utf-8", huge_tree=True):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while from_above.get(len(cells)):
                cells.append(from_above[len(cells)].pop())
            text = _html_text(cell)
            from_above[len(cells)] = [text] * (_count(cell, "rowspan", _MOST_ROWS) - 1)
            cells += [text] + [""] * (_count(cell, "colspan", _MOST_COLUMNS) - 1)
        while from_above.get(len(cells)):
            cells.append(from_above[len(cells)].pop())
        row.clear()
        yield cells


def html_is_cut_short(utf8: bytes) -> bool:
    """Whether a page ends inside a row, as when a copy was interrupted."""
    page = utf8.lower()
    return page.rfind(b"<tr") > max(page.rfind(b"</tr"), page.rfind(b"</table"))


def xml_sheets(utf8: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The title and the rows of each sheet of a workbook."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    for sheet in etree.fromstring(utf8.lstrip(), parser).iter(f"{_EXCEL}Worksheet"):
        yield sheet.get(f"{_EXCEL}Name", ""), _xml_rows(sheet)


def _xml_rows(sheet: etree._Element) -> Iterator[list[str]]:
    """A sheet's rows. The format leaves out empty rows and cells, and gives the next one its number as ``Index``."""
    height = 0
    for row in sheet.iter(f"{_EXCEL}Row"):
        empty_rows = max(0, _count(row, f"{_EXCEL}Index", _MOST_ROWS) - 1 - height)
        yield from [[]] * empty_rows
        height += empty_rows + 1
        cells: list[str] = []
        for cell in row.iterchildren(f"{_EXCEL}Cell"):
            cells += [""] * (_count(cell, f"{_EXCEL}Index", _MOST_COLUMNS) - 1 - len(cells))
            cells.append("".join(text for data in cell.iterchildren(f"{_EXCEL}Data") for text in data.itertext()))
            cells += [""] * _count(cell, f"{_EXCEL}MergeAcross", _MOST_COLUMNS)
        yield cells


def _html_text(cell: etree._Element) -> str:
    for line_break in cell.iter("br"):
        line_break.text = "\n"
    return "".join(cell.itertext()).strip()


def _count(element: etree._Element, attribute: str, most: int) -> int:
    """An attribute that is a whole number, or 0."""
    value = element.get(attribute, "").strip()
    return min(int(value), most) if value.isdecimal() else 0
