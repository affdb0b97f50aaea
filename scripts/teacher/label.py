"""Have the teacher tag the open text: python -m scripts.teacher.label FOLDER ARCHIVE

Sentences that also occur in EWT dev or test, the Penn sample, Brown or the everyday dev set are
left out. The teacher's answers are kept in FOLDER, so a run that is stopped goes on where it was.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np
from tqdm import tqdm

from scripts.held_out import HeldOut
from scripts.standoff import ARCHIVES, Labels, read_archive, write_labels
from scripts.teacher.choose import choose
from scripts.teacher.network import load_teacher, predict
from scripts.teacher.sentences import Sentence, sentences

EVERYDAY = Path(__file__).parents[2] / "tests" / "data" / "everyday_english.tsv"
SENTENCES_PER_SAVE = 4_000


def teachers_tags(folder: Path, chosen: Sequence[Sentence]) -> dict[tuple[str, ...], list[int]]:
    network = load_teacher(folder)
    with (folder / "answers.jsonl").open("a+", encoding="utf-8") as saved:
        saved.seek(0)
        answers = {tuple(words): tags for words, tags in map(json.loads, saved)}
        wanted = dict.fromkeys(sentence.for_teacher for sentence in chosen)
        missing = [words for words in wanted if words not in answers]
        for start in tqdm(range(0, len(missing), SENTENCES_PER_SAVE)):
            some = missing[start : start + SENTENCES_PER_SAVE]
            new = dict(zip(some, predict(network, some), strict=True))
            saved.write("".join(json.dumps(answer) + "\n" for answer in new.items()))
            saved.flush()
            answers |= new
    return answers


def labels_of(sentences: list[Sentence], answers: dict[tuple[str, ...], list[int]]) -> Labels:
    sentences = sorted(sentences, key=lambda sentence: sentence.tokens[0].start)
    return Labels.of(
        np.array([token.start for sentence in sentences for token in sentence.tokens]),
        np.array([token.end for sentence in sentences for token in sentence.tokens]),
        np.array([tag for sentence in sentences for tag in answers[sentence.for_teacher]]),
        np.array([len(sentence.tokens) for sentence in sentences]),
    )


def main(folder: Path, name: str, corpora: list[str], example_files: list[Path]) -> None:
    examples = [
        line.rpartition("\t")[2]
        for path in [EVERYDAY, *example_files]
        for line in path.read_text("utf-8").splitlines()
    ]
    held_out = HeldOut(["ewt:dev", "ewt:test", "treebank", "brown", *corpora], examples)
    documents = list(ARCHIVES[name].documents())
    chosen = list(sentences(documents, held_out))
    earlier = [ARCHIVES[earlier_name] for earlier_name in takewhile(name.__ne__, ARCHIVES)]
    if earlier:  # Each but the first has more text than the model has room for.
        labelled = (
            each
            for archive in earlier
            for _, archived in read_archive(archive)
            for each in archived
        )
        chosen = list(choose(chosen, Counter(word for each in labelled for word, _ in each)))
    answers = teachers_tags(folder, chosen)
    by_document = defaultdict(list)
    for sentence in chosen:
        by_document[sentence.document].append(sentence)
    tags = json.loads((folder / "config.json").read_text("utf-8"))["id2label"]
    write_labels(
        ARCHIVES[name].path,
        [
            (document, labels_of(by_document[document.name], answers))
            for document in documents
            if document.name in by_document
        ],
        [tags[str(index)].split() for index in range(len(tags))],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the fine-tuned teacher")
    parser.add_argument("archive", choices=ARCHIVES)
    parser.add_argument("--held-out", nargs="*", default=[], help="more corpora to leave out")
    parser.add_argument(
        "--examples", nargs="*", default=[], type=Path, help="sentences to leave out, one a line"
    )
    arguments = parser.parse_args()
    main(arguments.folder, arguments.archive, arguments.held_out, arguments.examples)
