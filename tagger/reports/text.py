"""Reports for the terminal."""

from collections.abc import Iterable, Mapping
from textwrap import fill
from typing import Any

from tagger.drawing.terminal import printable, table
from tagger.evaluation.figures import Evaluation
from tagger.evaluation.untokenised import RawEvaluation
from tagger.layers import DESCRIPTIONS
from tagger.reports import summary

TAGS_SHOWN, CONFUSIONS_SHOWN = 60, 10


def evaluation_text(evaluation: Evaluation | RawEvaluation) -> str:
    if isinstance(evaluation, RawEvaluation):
        return table(summary.raw_rows(evaluation), range(1, 2))
    tags = summary.tag_rows(evaluation)
    parts = [table([summary.TAG_HEADING, *tags[:TAGS_SHOWN]], range(1, 5))]
    if len(tags) > TAGS_SHOWN:
        parts[0] += f"\n... and {len(tags) - TAGS_SHOWN} rarer tags, which --json and --html list"
    rows = [
        [gold, given, f"{tokens:,}", "{} [{}] {}".format(*examples[0]).strip()[:80]]
        for gold, given, tokens, examples in evaluation.confusions[:CONFUSIONS_SHOWN]
    ]
    if rows:
        parts.append(table([summary.CONFUSION_HEADING, *rows], range(2, 3)))
    # The headline goes last, where it stays in view.
    return "\n\n".join([*parts, table(summary.headline_rows(evaluation), range(1, 2))])


def info_text(info: Mapping[str, Any]) -> str:
    facts = {"Layers": ", ".join(DESCRIPTIONS[layer] for layer in info["layers"])} | {
        f"{name.upper()} tags ({len(tags)})": " ".join(tags)
        for name, tags in info["tagsets"].items()
    }
    for name, value in info.items():
        if not isinstance(value, dict | list) and name not in ("lemmas", "feats"):
            facts[name.replace("_", " ").capitalize()] = (
                f"{value:,}" if type(value) is int else str(value)
            )
    for number, about in enumerate(info.get("dictionaries", ()), 1):
        facts[f"Dictionary {number}".removesuffix(" 1")] = "; ".join(
            f"{name}: {value}".removeprefix("source: ") for name, value in about.items()
        )
    indent = max(map(len, facts)) + 2
    lines = [
        fill(
            printable(f"{name:{indent}}{value}"),
            100,
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
        for name, value in facts.items()
    ]
    if "typical_words" in info:
        lines += ["", typical_words_text(info["typical_words"])]
    return "\n".join(lines)


def typical_words_text(typical: Mapping[str, list[str]]) -> str:
    return table(
        [["State", "Typical words"], *([name, " ".join(words)] for name, words in typical.items())]
    )


def languages_text(languages: Iterable[Mapping[str, Any]]) -> str:
    names = ("code", "name", "treebank", "licence")
    marks = ("dictionary", "commercial", "here")
    rows = [
        [*(row[name] for name in names), *("yes" if row[mark] else "no" for mark in marks)]
        for row in languages
    ]
    return table([[*map(str.capitalize, names + marks)], *rows])
