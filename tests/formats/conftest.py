import pytest

from tagger import read_corpus, train
from tagger.corpora.reading import tagged_batches
from tagger.formats import plain, source
from tagger.formats.source import Stream


@pytest.fixture
def saved(tmp_path):
    def saved(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return saved


@pytest.fixture
def read(saved):
    return lambda name, data, **options: read_corpus(saved(name, data), **options)


@pytest.fixture
def layers(saved):
    """All that training is given of a corpus, by layer."""

    def layers(name, data):
        found = {}
        for batch in tagged_batches([saved(name, data)], "all"):
            for layer, column in {"word": batch.words, **batch.given}.items():
                found.setdefault(layer, []).extend(column.tolist())
        return found

    return layers


TREEBANK = """\
# text = Cats sat on du mat.
1 Cats cat NOUN NNS Number=Plur _ _ _ _
2 sat sit VERB VBD Mood=Ind|Tense=Past _ _ _ _
3 on on ADP IN _ _ _ _ _
4-5 du _ _ _ _ _ _ _ _
4 de de ADP IN _ _ _ _ _
5 le le DET DT Definite=Def _ _ _ _
6 mat mat NOUN NN Number=Sing _ _ _ SpaceAfter=No
7 . . PUNCT . _ _ _ _ _

"""


@pytest.fixture(scope="session")
def treebank():
    lines = TREEBANK.splitlines(keepends=True)
    return "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in lines)


@pytest.fixture(scope="session")
def layered(treebank, tmp_path_factory):
    """The file of a model that has every layer."""
    folder = tmp_path_factory.mktemp("layered")
    (folder / "a.conllu").write_text(treebank * 20)
    train(folder / "a.conllu").save(folder / "a.model")
    return folder / "a.model"


@pytest.fixture
def in_small_blocks(monkeypatch):
    """From then on, input comes in pieces of so many bytes, and is split wherever it can be."""

    def in_small_blocks(size):
        monkeypatch.setattr(source, "BLOCK_BYTES", size)
        monkeypatch.setattr(plain, "TAIL", 90)
        monkeypatch.setattr(Stream, "blocks", split_anywhere)

    def split_anywhere(stream, find_end, keep_returns=False):
        return source.blocks(
            stream.source.pieces(stream.format), stream.name, find_end, keep_returns
        )

    return in_small_blocks
