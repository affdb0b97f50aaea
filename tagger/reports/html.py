"""An evaluation as one self-contained page."""

import math

from tagger.drawing import page, terminal
from tagger.drawing.page import BLUE, INK, MUTED, ORANGE, RULE, Markup, element
from tagger.evaluation.figures import Confusion, Evaluation
from tagger.evaluation.untokenised import RawEvaluation
from tagger.reports import summary

MAP_TAGS, CONFUSIONS_SHOWN = 24, 15
CELL, PLOT, MARGIN, LETTER = 30, 340, 56, 8.5  # In pixels.
FIGURE_HEADING = ["Measure", "Score", ""]


def evaluation_page(evaluation: Evaluation | RawEvaluation, title: str) -> str:
    if isinstance(evaluation, RawEvaluation):
        return page.page(
            title, page.table(FIGURE_HEADING, summary.raw_rows(evaluation), range(1, 2))
        )
    warning = summary.tag_set_warning(evaluation)
    confusions = [*map(_confusion_row, evaluation.confusions[:CONFUSIONS_SHOWN])]
    return page.page(
        title,
        *([element("p", element("mark", warning))] if warning else []),
        page.table(FIGURE_HEADING, summary.headline_rows(evaluation), range(1, 2)),
        element("h2", "Confusions"),
        element(
            "p",
            "How many tokens of each gold tag were given each wrong one, "
            "for the tags with most errors.",
        ),
        page.scrolling(_heat_map(evaluation)),
        element("h2", "The commonest, in context"),
        page.table(summary.CONFUSION_HEADING, confusions, range(2, 3)),
        element("h2", "Calibration"),
        element(
            "p",
            "Tokens grouped by the tagger's confidence; a larger circle holds more. "
            "An honest tagger lies on the diagonal, and one below it is too sure.",
        ),
        _calibration_plot(evaluation),
        element("h2", "Each tag"),
        page.table(summary.TAG_HEADING, summary.tag_rows(evaluation), range(1, 5)),
    )


def _confusion_row(confusion: Confusion) -> list[object]:
    examples = [
        element("div", before, " ", element("mark", word), " ", after)
        for before, word, after in confusion.examples
    ]
    return [confusion.gold, confusion.predicted, f"{confusion.tokens:,}", element("div", *examples)]


def _heat_map(evaluation: Evaluation) -> Markup:
    confusions, errors = evaluation.confusions, dict[str, int]()
    if not confusions:
        return element("p", "There were no errors.")
    for gold, given, tokens, _ in confusions:
        for tag in (gold, given):
            errors[tag] = errors.get(tag, 0) + tokens
    tags = sorted(sorted(errors, key=lambda tag: -errors[tag])[:MAP_TAGS])
    edge = 44 + LETTER * max(map(terminal.width, tags))
    size = edge + CELL * len(tags)
    middle = (edge + size) / 2
    parts = [_label("Tag given", middle, 14), _label("Gold tag", 14, middle, turned=True)]
    for row, gold in enumerate(tags):
        centre = edge + CELL * (row + 0.5) + 4
        parts.append(element("text", gold, x=edge - 8, y=centre, text_anchor="end"))
        parts.append(
            element("text", gold, transform=f"translate({centre:g} {edge - 8:g}) rotate(-90)")
        )
        for column, given in enumerate(tags):
            count = evaluation.pairs[gold, given]
            heat = math.sqrt(count / confusions[0].tokens)
            x, y = edge + CELL * column, edge + CELL * row
            look = {"fill": RULE} if gold == given else {"fill": ORANGE, "fill_opacity": heat}
            cell = [
                element("title", f"{gold} tagged {given}: {count:,}"),
                element("rect", x=x, y=y, width=CELL, height=CELL, stroke=RULE, **look),
            ]
            if count and gold != given:
                shown = count if count < 10_000 else f"{count // 1000}k"
                ink = "white" if heat > 0.75 else INK
                place = {"x": x + CELL / 2, "y": y + CELL / 2 + 4, "text_anchor": "middle"}
                cell.append(element("text", shown, font_size=11, fill=ink, **place))
            parts.append(element("g", *cell))
    return page.svg(size + 2, size + 2, "Confusion heat map", parts)


def _calibration_plot(evaluation: Evaluation) -> Markup:
    def x(share: float) -> float:
        return MARGIN + PLOT * share

    def y(share: float) -> float:
        return 24 + PLOT * (1 - share)

    parts = [_label("Confidence", x(0.5), y(0) + 42), _label("Accuracy", 12, y(0.5), turned=True)]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        parts += [
            element("line", x1=x(tick), x2=x(tick), y1=y(0), y2=y(1), stroke=RULE),
            element("line", x1=x(0), x2=x(1), y1=y(tick), y2=y(tick), stroke=RULE),
            element("text", f"{tick:.0%}", x=x(tick), y=y(0) + 20, text_anchor="middle"),
            element("text", f"{tick:.0%}", x=x(0) - 6, y=y(tick) + 4, text_anchor="end"),
        ]
    parts.append(
        element("line", x1=x(0), y1=y(0), x2=x(1), y2=y(1), stroke=MUTED, stroke_dasharray=4)
    )
    for tokens, confidence, accuracy in evaluation.calibration:
        note = element(
            "title", f"{tokens:,} tokens: confidence {confidence:.1%}, accuracy {accuracy:.1%}"
        )
        radius = 2 + 16 * (tokens / evaluation.tokens) ** (1 / 3)
        parts.append(
            element(
                "circle",
                note,
                cx=x(confidence),
                cy=y(accuracy),
                r=radius,
                fill=BLUE,
                fill_opacity=0.7,
            )
        )
    return page.svg(x(1) + 30, y(0) + 52, "Calibration plot", parts)


def _label(text: str, x: float, y: float, turned: bool = False) -> Markup:
    place = f"translate({x:g} {y:g}) rotate({-90 * turned})"
    return element("text", text, transform=place, text_anchor="middle", font_weight=600)
