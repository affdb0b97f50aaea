"""Taggers trained on the same data: accuracy, speed and memory."""

from pathlib import Path
from typing import Any, NamedTuple

from scripts.benchmark import data
from scripts.benchmark.measuring import isolated, peak_megabytes, print_table, seconds
from scripts.benchmark.peers import TRAINERS
from tagger.runtime.files import PathLike

TIMED = "EWT XPOS"
SLOW_PEERS = ("NLTK perceptron", "NLTK HMM")  # They get only the timed corpus.


class Result(NamedTuple):
    accuracy: float
    training_seconds: float
    tokens_per_second: float
    megabytes: float


def corpora() -> dict[str, tuple[PathLike, PathLike, str | None]]:
    found: dict[str, tuple[PathLike, PathLike, str | None]] = {
        "Penn sample": ("treebank:train", "treebank:test", None),
        TIMED: ("ewt:train", "ewt:test", "xpos"),
        "EWT UPOS": ("ewt:train", "ewt:test", "upos"),
    }
    for treebank in ("Hungarian-Szeged", "Vietnamese-VTB"):
        train, test = data.ud_file(treebank, "train"), data.ud_file(treebank, "test")
        if train and test:
            found[treebank.partition("-")[0]] = (train, test, "upos")
    return found


def measure(name: str, corpus: str) -> Result:
    *parts, tagset = corpora()[corpus]
    train, test = (data.corpus(part, tagset) for part in parts)
    sentences, made = data.words(test), list[Any]()
    if name == "tagger":  # Load the kernels, with another model.
        TRAINERS[name](train[:500])(data.words(train[:2000]))
    training = seconds(lambda: made.append(TRAINERS[name](train)))
    tagging = seconds(lambda: made.append(made[0](sentences)))
    tagged = made[1]
    if name.startswith("rustling"):
        tags = sorted({tag for sentence in train for _, tag in sentence})
        tagged = [[("", tags[number]) for number in row] for row in tagged]
    rate = sum(map(len, sentences)) / tagging
    return Result(data.accuracy(tagged, test), training, rate, peak_megabytes())


def run(chart: Path | None = None) -> None:
    results = {
        (name, corpus): isolated(measure, name, corpus)
        for name in TRAINERS
        for corpus in corpora()
        if corpus == TIMED or name not in SLOW_PEERS
    }
    print_table(
        ["Test accuracy", *corpora()],
        (
            [
                name,
                *(
                    f"{results[name, c].accuracy:.2f}" if (name, c) in results else ""
                    for c in corpora()
                ),
            ]
            for name in TRAINERS
        ),
    )
    timed = {name: results[name, TIMED] for name in TRAINERS}
    ours = timed["tagger"]
    print_table(
        [TIMED, "Training, s", "× ours", "Tagging, tokens/s", "Ours ÷ this", "Peak MB", "× ours"],
        (
            [
                name,
                f"{training:.2f}",
                f"{training / ours.training_seconds:.1f}",
                f"{rate:,.0f}",
                f"{ours.tokens_per_second / rate:.1f}",
                f"{megabytes:.0f}",
                f"{megabytes / ours.megabytes:.1f}",
            ]
            for name, (_, training, rate, megabytes) in timed.items()
        ),
    )
    if chart:
        draw(timed, chart)


def draw(results: dict[str, Result], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        point, is_ours = (result.tokens_per_second, result.accuracy), name == "tagger"
        axes.scatter(*point, s=110 if is_ours else 45, color="#1f5fbf" if is_ours else "#7a8595")
        look: dict[str, Any] = {"ha": "center", "weight": "bold" if is_ours else "normal"}
        axes.annotate(
            name,
            point,
            xytext=(0, -16 if "TnT" in name else 9),
            textcoords="offset points",
            **look,
        )
    axes.set(xscale="log", xlabel="Tokens a second, one thread", ylabel="Accuracy, %")
    axes.set_title("Each trained on EWT train and run on EWT test, Penn tags", fontsize=11)
    axes.margins(0.12, 0.14)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130, metadata={"Software": None})
