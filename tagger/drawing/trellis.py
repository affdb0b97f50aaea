"""The trellis of one sequence: observations across, states down, and the best paths through."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tagger.drawing import page, terminal
from tagger.drawing.page import BLUE, INK, MUTED, ORANGE, RULE, Markup, element
from tagger.drawing.terminal import percent

LEAST_POSTERIOR = (
    0.002  # A state that never reaches this posterior, and is on no path, gets no row.
)
ROW, RADIUS, TOP, LETTER = 44, 15, 62, 8.5  # In pixels.
BAND_WIDTH = 900  # A longer trellis is broken into bands, as text is into lines.
LEAD_IN = 38  # The length of the lines that enter a band.
LONGEST_LABEL = 24
SMALLEST_FLOAT = -700  # As a natural logarithm.


class Step(NamedTuple):
    state: str
    transition: float
    emission: float


class Reading(NamedTuple):
    steps: list[Step]
    probability: float  # Given the observations.


class CellTable(NamedTuple):
    title: str
    rows: list[list[str]]  # The heading first.
    conclusion: str


class Cells(NamedTuple):
    """The forward and Viterbi cells, as logarithms: a long sequence's are too small otherwise."""

    states: list[str]
    forward: list[list[float]]  # [t, state] log α
    viterbi: list[list[float]]  # [t, state] log δ
    sources: list[list[int]]  # [t - 1, state] Viterbi's back-pointer.
    log_likelihood: float

    def tables(self, observations: Sequence[str]) -> list[CellTable]:
        """A row an observation and a column a state, so that long sequences fit."""
        if not observations:
            return []
        forward, viterbi = [["", *self.states]], [["", *self.states]]
        for t, observation in enumerate(observations):
            forward.append([observation, *map(_probability, self.forward[t])])
            viterbi.append(
                [observation, *(self._with_source(t, j) for j in range(len(self.states)))]
            )
        return [
            CellTable(
                "Forward: α, summed over the paths to each state",
                forward,
                f"P(observations) = {_probability(self.log_likelihood)}",
            ),
            CellTable(
                "Viterbi: δ, of the best path to each state, ← the state before",
                viterbi,
                f"P(observations, best path) = {_probability(max(self.viterbi[-1]))}",
            ),
        ]

    def _with_source(self, t: int, state: int) -> str:
        cell = self.viterbi[t][state]
        if t == 0 or cell == -math.inf:
            return _probability(cell)
        return f"{_probability(cell)} ← {self.states[self.sources[t - 1][state]]}"


@dataclass(frozen=True, repr=False)
class Trellis:
    """Prints as a table, and displays in Jupyter as a picture."""

    observations: list[str]
    posteriors: list[dict[str, float]]
    readings: list[Reading]  # Best first.
    meanings: Mapping[str, str] = field(default_factory=dict)
    cells: Cells | None = None

    def __repr__(self) -> str:
        """A row an observation and a column a reading, so that long sentences fit."""
        rows = [["", *(f"#{rank + 1}" for rank in range(len(self.readings))), "Posteriors"]]
        for time, observation in enumerate(self.observations):
            best, *others = (reading.steps[time].state for reading in self.readings)
            likely = sorted(self.posteriors[time].items(), key=lambda pair: -pair[1])[:4]
            shares = ", ".join(
                f"{state} {percent(p)}" for state, p in likely if p >= LEAST_POSTERIOR
            )
            rows.append([observation, best, *("·" if s == best else s for s in others), shares])
        rows.append(["Probability", *(percent(r.probability) for r in self.readings), ""])
        tables = [
            f"{title}\n{terminal.table(cells)}\n{conclusion}"
            for title, cells, conclusion in self._cell_tables()
        ]
        return "\n\n".join([terminal.table(rows), *tables])

    def _repr_html_(self) -> str:
        return "".join([page.scrolling(self.svg()), *self._cell_sections()])

    def html(self) -> str:
        """One page that needs no other file."""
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
            *map(self._reading_table, self._bands()),
            *self._cell_sections(),
        )

    def svg(self) -> Markup:
        parts, width, height = [], 0.0, 0
        for band in self._bands():
            elements, right, bottom = self._band(band)
            parts.append(element("g", *elements, transform=f"translate(0 {height})"))
            width, height = max(width, right), height + bottom
        return page.svg(width + 12, height, "Trellis", parts)

    @cached_property
    def _labels(self) -> list[str]:
        return [_shortened(observation, LONGEST_LABEL) for observation in self.observations]

    @cached_property
    def _widths(self) -> list[float]:
        return [max(84, LETTER * terminal.width(label) + 24) for label in self._labels]

    def _bands(self) -> Iterator[range]:
        first, filled = 0, 0.0
        for time, width in enumerate(self._widths):
            if filled + width > BAND_WIDTH:
                yield range(first, time)
                first, filled = time, 0.0
            filled += width
        yield range(first, len(self._widths))

    def _band(self, times: range) -> tuple[list[Markup], float, int]:
        """Its elements, its width and its height. It has rows only for the states it needs."""
        on_paths = [reading.steps[time].state for reading in self.readings for time in times]
        likely = [
            s for time in times for s, p in self.posteriors[time].items() if p >= LEAST_POSTERIOR
        ]
        states = [*dict.fromkeys(on_paths + likely)]  # So the best path mostly runs downhill.
        left = 28 + LETTER * max(map(terminal.width, states), default=0)
        edges = [*accumulate((self._widths[time] for time in times), initial=left)]
        xs = {t: edge + self._widths[t] / 2 for t, edge in zip(times, edges, strict=False)}
        ys = {state: TOP + ROW * row for row, state in enumerate(states)}
        heading = {"y": 26, "text_anchor": "middle", "font_size": 15, "font_weight": 600}
        parts = [element("text", self._labels[time], x=x, **heading) for time, x in xs.items()]
        for state, y in ys.items():
            meaning = element("title", self._named(state))
            parts.append(element("line", x1=left, x2=edges[-1], y1=y, y2=y, stroke=RULE))
            parts.append(element("text", state, meaning, x=left - 12, y=y + 4, text_anchor="end"))
        parts += [*self._paths(xs, ys), *self._nodes(xs, ys)]
        return parts, edges[-1], TOP + ROW * len(states)

    def _paths(self, xs: Mapping[int, float], ys: Mapping[str, int]) -> Iterator[Markup]:
        lines: dict[tuple[int, str, str], Markup] = {}
        for rank, (steps, probability) in enumerate(self.readings):
            for time, x in xs.items():
                step = steps[time]
                source = steps[time - 1].state if time else step.state
                note = (
                    f"{source if time else 'Start'} → {step.state}\n"
                    f"transition {step.transition:.3g}\n"
                    f"emission of “{self.observations[time]}” {step.emission:.3g}\n"
                    f"reading {rank + 1}: {percent(probability)}"
                )
                ends = {"x1": x - LEAD_IN, "y1": ys[step.state], "x2": x, "y2": ys[step.state]}
                if time - 1 in xs:
                    ends |= {"x1": xs[time - 1], "y1": ys[source]}
                look = {"stroke": INK, "stroke_width": 4}
                if rank:
                    look = {"stroke": ORANGE, "stroke_width": 2}
                    look |= {"opacity": min(0.3 + probability**0.5, 0.8)}
                line = element("line", **ends, **look)
                target = element("line", **ends, stroke="transparent", stroke_width=14)
                group = element("g", element("title", note), line, target)
                lines.setdefault((time, source, step.state), group)
        return reversed(lines.values())  # The best on top.

    def _nodes(self, xs: Mapping[int, float], ys: Mapping[str, int]) -> Iterator[Markup]:
        for time in xs:
            row = self.posteriors[time]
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

    def _reading_table(self, times: range) -> Markup:
        best = self.readings[0].steps
        rows = [
            [
                percent(probability),
                *(
                    state
                    if (state := steps[time].state) == best[time].state
                    else element("mark", state)
                    for time in times
                ),
            ]
            for steps, probability in self.readings
        ]
        return page.table(["Probability", *(self._labels[time] for time in times)], rows, range(1))

    def _cell_tables(self) -> list[CellTable]:
        return self.cells.tables(self.observations) if self.cells else []

    def _cell_sections(self) -> Iterator[Markup]:
        for title, (heading, *rows), conclusion in self._cell_tables():
            yield element("h2", title)
            yield page.table(heading, rows, range(0))
            yield element("p", conclusion)

    def _named(self, state: str) -> str:
        return f"{state}: {self.meanings[state]}" if state in self.meanings else state


def _probability(log: float) -> str:
    if log > SMALLEST_FLOAT or log == -math.inf:
        return f"{math.exp(log):.6g}"
    exponent, rest = divmod(log / math.log(10), 1)
    return f"{10**rest:.6g}e{exponent:.0f}"


def _whole_percent(share: float) -> str:
    if 0.995 <= share < 0.9995:
        return ">99"
    return f"{100 * share:.0f}" if share >= 0.005 else "<1"


def _shortened(text: str, length: int) -> str:
    text = terminal.printable(text)
    return text if len(text) <= length else text[: length - 1] + "…"
