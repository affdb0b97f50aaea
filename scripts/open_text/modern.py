"""The text that comes from GitHub. `tagger/data/LICENSE` has the credit and licence of each."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scripts.open_text import github, readers
from scripts.open_text.document import Document, joined


class Source(NamedTuple):
    collection: str
    repository: str
    commit: str
    patterns: list[str]
    paragraphs: Callable[[Path], Iterable[str]]
    joined: bool = False  # Its files are so small that together they make one document.


# GUM has chapters of OpenStax's books on history, society, economics, psychology, chemistry and
# astronomy, so those are not here.
SOURCES = [
    Source(
        "recipes",
        "ronaldl29/public-domain-recipes",
        "61b488ee25afd3abacc7aec408752f3987a9f8b3",
        ["content/*.md"],
        readers.markdown,
        joined=True,
    ),
    Source(
        "manuals",
        "inferno986return/SurvivalManual-ebook",
        "86adea15154954874eb0274f93617c6ddfc3b5c2",
        ["wiki/*.md"],
        readers.markdown,
    ),
    Source(
        "manuals",
        "GNOME/gnome-user-docs",
        "46747c67c12109de9234644bcbcb89d1ff5e7d37",
        ["gnome-help/C/*.page"],
        readers.xml_paragraphs,
        joined=True,
    ),
    Source(
        "manuals",
        "abachaa/MedQuAD",
        "577bd37b96c02d1833b2c9eed2de9f96964e96cb",
        ["4_MPlus_Health_Topics_QA/*.xml", "7_SeniorHealth_QA/*.xml"],
        readers.medquad,
        joined=True,
    ),
    Source(
        "commands",
        "tldr-pages/tldr",
        "08e345f42639f67d99282813247ac670dc6e87cb",
        ["pages/common/*.md"],
        readers.tldr,
        joined=True,
    ),
    Source(
        "everyday",
        "facebookresearch/LASER",
        "74bc6ae7ffb7cba670fe0f428d0ede9f666fb821",
        ["data/tatoeba/v1/*.eng"],
        readers.lines,
    ),
    Source(
        "questions",
        "eladsegal/strategyqa",
        "1ba1e97452e189569357876f2854b01357ffbe37",
        ["data/strategyqa/train.json", "data/strategyqa/dev.json"],
        readers.strategy_qa,
    ),
    Source(
        "questions",
        "allenai/csqa2",
        "3f57a4a6a1d51fe6a9b462b59be67c08d41fdc39",
        ["dataset/*.json.gz"],
        readers.commonsense_qa,
    ),
    Source(
        "questions",
        "google-research-datasets/Disfl-QA",
        "1f0c16171c77b3d3408be92c485f11b8998a9189",
        ["*.json"],
        readers.disfl_qa,
    ),
    Source(
        "requests",
        "PolyAI-LDN/task-specific-datasets",
        "57ec275d8078af65b7731c2a98be812d844a6d6b",
        ["banking_data/*.csv"],
        readers.banking,
    ),
    Source(
        "requests",
        "clinc/oos-eval",
        "828f8093932c8fe6ca7936c3d2e52903b1c523de",
        ["data/data_full.json"],
        readers.clinc,
    ),
    Source(
        "news",
        "nishkalavallabhi/OneStopEnglishCorpus",
        "37f8db3945cd2f3cc0caafe45674147b224349be",
        ["Texts-SeparatedByReadingLevel/Adv-Txt/*.txt"],
        readers.lines,
    ),
    Source(
        "news",
        "vanatteveldt/wikinews",
        "347254178bf343f3801aac1d03c41cc09c35decb",
        ["data/*.csv"],
        readers.wikinews,
    ),
    Source(
        "encyclopedia",
        "google-research-datasets/wiki-split",
        "80f5bddf42d1a68201b7b107ee4b8d86d82e9fde",
        ["*.tsv"],
        readers.wiki_split,
    ),
    Source(
        "encyclopedia",
        "google-research-datasets/gap-coreference",
        "83135f26025cdd705c04f77e940d0c9201116b80",
        ["*.tsv"],
        readers.gap,
    ),
    Source(
        "textbooks",
        "philschatz/biology-concepts-book",
        "beab455e3b5573c027a24053fddb49e879fe0e5d",
        ["contents/*.md"],
        readers.markdown,
    ),
    Source(
        "textbooks",
        "philschatz/anatomy-book",
        "eadaa6b2992f4e4010f45d58ad4db065e398093e",
        ["contents/*.md"],
        readers.markdown,
    ),
    Source(
        "textbooks",
        "philschatz/physics-book",
        "a7efaa7e221fab1694022d8bb98b83a73ee31d3d",
        ["contents/*.md"],
        readers.markdown,
    ),
    Source(
        "science",
        "ucsd-cse15l-f22/docsearch",
        "199942693961d3b467c35b581639ffd610680932",
        ["technical/plos/*.txt", "technical/biomed/1472-*.txt"],
        readers.wrapped,
    ),
    Source(
        "reports",
        "ucsd-cse15l-f22/docsearch",
        "199942693961d3b467c35b581639ffd610680932",
        ["technical/911report/*.txt"],
        readers.wrapped,
    ),
    Source(
        "travel",
        "ucsd-cse15l-w23/skill-demo1-data",
        "590801d0eef26c9d333c066e7a2b3cc31e985e3a",
        ["written_2/travel_guides/berlitz2/*.txt"],
        readers.lines,
    ),
    Source(
        "essays",
        "ucsd-cse15l-w23/skill-demo1-data",
        "590801d0eef26c9d333c066e7a2b3cc31e985e3a",
        ["written_2/non-fiction/OUP/*/*.txt"],
        readers.lines,
    ),
    Source(
        "talk",
        "thechangelog/transcripts",
        "44a0e16c5919d332e05de481919fbfca90a2c90b",
        ["brainscience/*.md", "afk/*.md", "friends/*0.md", "founderstalk/*5.md"],
        readers.transcript,
    ),
]


def documents(sources: Iterable[Source] = SOURCES) -> Iterator[Document]:
    for source in sources:
        name = f"{source.collection}/{source.repository.partition('/')[2]}"
        files = github.files(source.repository, source.commit, source.patterns)
        texts = {file: joined(source.paragraphs(path)) for file, path in files.items()}
        if source.joined:
            yield Document(name, "".join(texts.values()))
        else:
            yield from (Document(f"{name}/{file}", text) for file, text in texts.items())
