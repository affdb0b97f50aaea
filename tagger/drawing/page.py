"""The self-contained HTML page that pictures and reports are set in."""

import re
from collections.abc import Iterable, Sequence
from html import escape

INK, MUTED, RULE, BLUE, ORANGE = "#1c2430", "#5d6878", "#dde2e9", "#1f5fbf", "#c2570c"
STYLE = f"""
body {{ font: 15px/1.5 system-ui, sans-serif; color: {INK}; background: white;
  max-width: 1080px; margin: 2em auto; padding: 0 1.5em }}
h1 {{ font-size: 1.5em; margin-bottom: .2em; overflow-wrap: anywhere }}
h2 {{ font-size: 1.15em; margin: 1.8em 0 .2em }}
p {{ color: {MUTED}; margin: .3em 0 .9em; max-width: 46em }}
table {{ border-collapse: collapse; margin-bottom: 1em; font-variant-numeric: tabular-nums }}
th, td {{ padding: .25em .8em; border-bottom: 1px solid {RULE}; text-align: left;
  vertical-align: top }}
.number {{ text-align: right }}
mark {{ background: #fde7c8; font-weight: 600; padding: 0 .15em }}
"""
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")  # SVG may not hold these.


class Markup(str):
    """HTML that was made here, and so is not to be escaped again."""


def text(value: object) -> str:
    return value if isinstance(value, Markup) else escape(_CONTROL.sub("\ufffd", str(value)))


def element(name: str, *children: object, **attributes: object) -> Markup:
    """An attribute's underscores stand for hyphens; a last one is dropped, as in `class_`."""
    opening = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for key, value in attributes.items()
    )
    return Markup(f"<{name}{opening}>{''.join(map(text, children))}</{name}>")


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def svg(width: float, height: float, description: str, children: Iterable[Markup]) -> Markup:
    return element(
        "svg",
        element("rect", width="100%", height="100%", fill="white"),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width:g} {height:g}",
        role="img",
        aria_label=description,
        font_family="system-ui, sans-serif",
        font_size=13,
        fill=INK,
    )


def scrolling(content: Markup) -> Markup:
    return element("div", content, style="overflow-x: auto")


def table(heading: Sequence[str], rows: Iterable[Sequence[object]], numbers: range) -> Markup:
    """`numbers` are the columns to align on the right."""

    def row(name: str, cells: Sequence[object]) -> Markup:
        kinds = ("number" if column in numbers else "" for column in range(len(cells)))
        pairs = zip(cells, kinds, strict=True)
        return element("tr", *(element(name, cell, class_=kind) for cell, kind in pairs))

    return scrolling(element("table", row("th", heading), *(row("td", cells) for cells in rows)))


def page(title: str, *body: Markup) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{element('title', title)}<style>{STYLE}</style></head>\n"
        f"{element('body', element('h1', title), *body)}</html>\n"
    )
