"""The trellis of one sequence: observations across, states down, and the best paths through."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from tagger.drawing import page, terminal
from tagger.drawing.page import BLUE, INK, MUTED, ORANGE, RULE, Markup, element
from tagger.drawing.terminal import percent

FAINTEST = 0.002  # A state that never reaches this posterior, and is on no path, gets no row.
ROW, RADIUS, TOP, LETTER = 44, 15, 62, 8.5  # In pixels.
LONGEST_LABEL = 24


class Step(NamedTuple):
    state: str
    transition: float
    emission: float


class Reading(NamedTuple):
    steps: list[Step]
    probability: float  # Given the observations.


@dataclass(frozen=True, repr=False)
class Trellis:
    """Prints as a table, and displays in Jupyter as a picture."""

    observations: list[str]
    posteriors: list[dict[str, float]]
    readings: list[Reading]  # Best first.
    meanings: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        """A row an observation and a column a reading, so that long sentences fit."""
        rows = [["", *(f"#{rank + 1}" for rank in range(len(self.readings))), "Posteriors"]]
        for time, observation in enumerate(self.observations):
            best, *others = (reading.steps[time].state for reading in self.readings)
            likely = sorted(self.posteriors[time].items(), key=lambda pair: -pair[1])[:4]
            shares = ", ".join(f"{state} {percent(p)}" for state, p in likely if p >= FAINTEST)
            rows.append([observation, best, *("·" if s == best else s for s in others), shares])
        rows.append(["Probability", *(percent(r.probability) for r in self.readings), ""])
        return terminal.table(rows)

    def _repr_html_(self) -> str:
        return page.scrolling(self.svg())

    def html(self) -> str:
        """One page that needs no other file."""
        best = self.readings[0].steps
        rows = [
            [
                percent(reading.probability),
                *(
                    step.state if step.state == own.state else element("mark", step.state)
                    for step, own in zip(reading.steps, best, strict=True)
                ),
            ]
            for reading in self.readings
        ]
        return page.page(
            _shortened(" ".join(self.observations), 160),
            element(
                "p",
                "The bold line is the best reading and the lighter ones are its runners-up. "
                "A circle shows its tag's probability, in per cent, over all readings. "
                "Hover over a tag for its meaning, "
                "and over a line for its transition and emission.",
            ),
            page.scrolling(self.svg()),
            element("h2", "Readings"),
            page.table(["Probability", *self.observations], rows, range(1)),
        )

    def svg(self) -> Markup:
        on_paths = [step.state for reading in self.readings for step in reading.steps]
        likely = [state for row in self.posteriors for state in row if row[state] >= FAINTEST]
        states = [*dict.fromkeys(on_paths + likely)]  # So the best path mostly runs downhill.
        labels = [_shortened(observation, LONGEST_LABEL) for observation in self.observations]
        left = 28 + LETTER * max(map(terminal.width, states), default=0)
        widths = [max(84, LETTER * terminal.width(label) + 24) for label in labels]
        edges = [*accumulate(widths, initial=left)]
        xs = [edge + width / 2 for edge, width in zip(edges, widths, strict=False)]
        ys = {state: TOP + ROW * row for row, state in enumerate(states)}
        parts = [
            element("text", label, x=x, y=26, text_anchor="middle", font_size=15, font_weight=600)
            for label, x in zip(labels, xs, strict=True)
        ]
        for state, y in ys.items():
            meaning = element("title", self._named(state))
            parts.append(element("line", x1=left, x2=edges[-1], y1=y, y2=y, stroke=RULE))
            parts.append(element("text", state, meaning, x=left - 12, y=y + 4, text_anchor="end"))
        parts += [*self._paths(xs, ys), *self._nodes(xs, ys)]
        return page.svg(edges[-1] + 12, TOP + ROW * len(states) - 16, "Trellis", parts)

    def _paths(self, xs: list[float], ys: Mapping[str, int]) -> Iterator[Markup]:
        lines: dict[tuple[int, str, str], Markup] = {}
        for rank, (steps, probability) in enumerate(self.readings):
            for time, step in enumerate(steps):
                source = steps[time - 1].state if time else step.state
                note = (
                    f"{source if time else 'Start'} → {step.state}\n"
                    f"transition {step.transition:.3g}\n"
                    f"emission of “{self.observations[time]}” {step.emission:.3g}\n"
                    f"reading {rank + 1}: {percent(probability)}"
                )
                ends = {"x1": xs[time - 1] if time else xs[0] - 38, "y1": ys[source]}
                ends |= {"x2": xs[time], "y2": ys[step.state]}
                look = {"stroke": INK, "stroke_width": 4}
                if rank:
                    look = {"stroke": ORANGE, "stroke_width": 2}
                    look |= {"opacity": min(0.3 + probability**0.5, 0.8)}
                line = element("line", **ends, **look)
                target = element("line", **ends, stroke="transparent", stroke_width=14)
                group = element("g", element("title", note), line, target)
                lines.setdefault((time, source, step.state), group)
        return reversed(lines.values())  # The best on top.

    def _nodes(self, xs: list[float], ys: Mapping[str, int]) -> Iterator[Markup]:
        for time, row in enumerate(self.posteriors):
            for state in filter(row.__contains__, ys):
                share, circle = row[state], {"cx": xs[time], "cy": ys[state], "r": RADIUS}
                is_best = self.readings[0].steps[time].state == state
                note = f"{self.observations[time]} as {self._named(state)}\n{percent(share)}"
                yield element(
                    "g",
                    element("title", note),
                    element("circle", **circle, fill="white"),
                    element(
                        "circle",
                        **circle,
                        fill=BLUE,
                        fill_opacity=share,
                        stroke=INK if is_best else MUTED,
                        stroke_width=2.5 if is_best else 0.7,
                    ),
                    element(
                        "text",
                        _whole_percent(share),
                        x=xs[time],
                        y=ys[state] + 4,
                        text_anchor="middle",
                        font_size=11,
                        fill="white" if share > 0.65 else INK,
                    ),
                )

    def _named(self, state: str) -> str:
        return f"{state}: {self.meanings[state]}" if state in self.meanings else state


def _whole_percent(share: float) -> str:
    if 0.995 <= share < 0.9995:
        return ">99"
    return f"{100 * share:.0f}" if share >= 0.005 else "<1"


def _shortened(text: str, length: int) -> str:
    text = terminal.printable(text)
    return text if len(text) <= length else text[: length - 1] + "…"
