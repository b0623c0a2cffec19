"""A circuit's parts as SVG, in schemdraw's symbols. Each part is a group of its own, so that a page can colour it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from xml.etree import ElementTree

import schemdraw
from markupsafe import Markup, escape
from schemdraw import elements
from schemdraw.segments import Segment, SegmentCircle

from turnout_lib.railway.circuits import RACK_X
from turnout_lib.railway.parts import Part

#: Pixels to a unit of the drawing.
SCALE = 30


class _Coil(elements.Element2Term):
    """A relay's coil, which signalling drawings show as a circle."""

    def __init__(self) -> None:
        super().__init__()
        self.segments += [Segment([(0, 0), elements.elements.gap, (0.8, 0)]), SegmentCircle((0.4, 0), 0.4)]


class _ClosedContact(elements.Switch):
    """schemdraw's own closed switch slopes, and at this size looks open."""

    def __init__(self) -> None:
        super().__init__()
        self.segments[0] = Segment([(0, 0), (1, 0)])


_SYMBOLS: dict[str, Callable[[], elements.Element2Term]] = {
    "wire": elements.Line,
    "core": elements.Line,
    "contact": _ClosedContact,
    "open contact": elements.Switch,
    "fuse": elements.FuseIEEE,
    "resistor": elements.ResistorIEC,
    "capacitor": elements.Capacitor,
    "diode": elements.Diode,
    "coil": _Coil,
    "winding": elements.Inductor,
    "sensor": lambda: elements.Inductor2(loops=2),
    "motor": elements.Motor,
    "supply": elements.SourceSin,
    "DC supply": elements.SourceV,
}
#: Parts whose names are words. The others have the same name in both languages.
_LABELS = {
    "2DQJ N": ("2DQJ N", "2DQJ 定"),
    "2DQJ R": ("2DQJ R", "2DQJ 反"),
    "2DQJ → N": ("2DQJ → N", "2DQJ → 定位"),
    "2DQJ → R": ("2DQJ → R", "2DQJ → 反位"),
    "field N": ("field, to N", "定子（向定位）"),
    "field R": ("field, to R", "定子（向反位）"),
    "armature": ("armature", "转子"),
    "05-06": ("safety contact 05-06", "遮断器 05-06"),
    "K": ("safety", "安全接点"),
    "Z": ("diode", "二极管"),
}
#: An upright part's label stands to its right, except for these parts, which have a neighbour there.
_LABEL_ON_THE_LEFT = {("1DQJF↓", 6.7), ("armature", 23), ("Z", 18.9), ("R2", 18.9)}
_ROUND = ("supply", "coil", "motor")


def schematic(parts: Sequence[Part], language: int, first: int = 0, indoors: bool | None = None) -> Markup:
    """The parts, numbered from ``first``; or only those on one side of the rack, for a drawing in two halves."""
    shown = {
        number: part
        for number, part in enumerate(parts, first)
        if indoors is None or (min(part.start[0], part.end[0]) < RACK_X) == indoors
    }
    groups = [f'<g data-part="{number}">{_symbol(part)}{_legend(part, language)}</g>' for number, part in shown.items()]
    ends = Counter(point for part in shown.values() for point in (part.start, part.end))
    dots = [f'<circle class="dot" cx="{x * SCALE:g}" cy="{y * SCALE:g}" r="3"/>' for (x, y), n in ends.items() if n > 2]
    # Each half names the cores, since on a phone the two halves lie one above the other.
    cores = [_label(part.name, RACK_X - 0.4, part.start[1] - 0.25) for part in parts if indoors and part.kind == "core"]
    return Markup("".join(groups + dots + cores))


@cache
def _symbol(part: Part) -> str:
    if part.kind == "contact":
        return f'<g class="closed">{_shapes("contact", part)}</g><g class="open">{_shapes("open contact", part)}</g>'
    return _shapes("DC supply" if part.kind == "supply" and part.degrees is None else part.kind, part)


def _shapes(symbol: str, part: Part) -> str:
    """A symbol's outlines without their styles, which the page sets."""
    ends = (part.start, part.end) if symbol in ("diode", "DC supply") else sorted((part.start, part.end))
    drawing = schemdraw.Drawing(canvas="svg", inches_per_unit=SCALE / 72)
    drawing.add(_SYMBOLS[symbol]().endpoints(*((x, -y) for x, y in ends)))  # schemdraw's y runs upwards
    shapes = ElementTree.fromstring(drawing.get_imagedata("svg"))
    for shape in shapes:
        shape.tag = shape.tag.rpartition("}")[2]
        shape.attrib.pop("style", None)
    return "".join(ElementTree.tostring(shape, encoding="unicode") for shape in shapes)


def _legend(part: Part, language: int) -> str:
    """A part's name, and the cross that a page shows when it is broken."""
    if not part.name:
        return ""
    x, y = ((a + b) / 2 for a, b in zip(part.start, part.end, strict=True))
    cross = f'<text class="cross" x="{x * SCALE:g}" y="{y * SCALE + 9:g}">✕</text>'
    clearance = 0.62 if part.kind in _ROUND else 0.5
    anchor = "middle"
    if part.start[0] != part.end[0]:
        y -= 0.25 if part.kind == "core" else clearance
    elif (part.name, x) in _LABEL_ON_THE_LEFT:
        x, y, anchor = x - clearance, y + 0.15, "end"
    else:
        x, y, anchor = x + clearance, y + 0.15, "start"
    name = _LABELS[part.name][language] if part.name in _LABELS else part.name
    return _label(name, x, y, anchor) + cross


def _label(text: str, x: float, y: float, anchor: str = "middle") -> str:
    return f'<text x="{x * SCALE:g}" y="{y * SCALE:g}" text-anchor="{anchor}">{escape(text)}</text>'
