import hashlib
import zipfile

import nltk.corpus
import pytest

from tagger import InputError, read_corpus
from tagger.corpora import named, ud

WORD = b"1\tHi\t_\tINTJ\tUH\t_\t_\t_\t_\t_\n"
TREE = "( (UH Hi))"


@pytest.fixture
def nltk_home(served, monkeypatch):
    """NLTK's only folder. It forgets the corpora that it loads from there."""
    monkeypatch.setattr(nltk.data, "path", [str(served)])
    (served / "corpora").mkdir(0o755)
    yield served / "corpora"
    for name in named.NLTK_CORPORA:
        vars(getattr(nltk.corpus, name)).get("_unload", lambda: None)()


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    path.chmod(0o644)
    return path


def penn_sample(folder):
    names = [f"treebank/combined/wsj_{number:04}.mrg" for number in range(180, 200)]
    return zipped(folder / "treebank.zip", dict.fromkeys(names, TREE))


def test_ewt_is_fetched_once_and_checked(served, monkeypatch, caplog):
    with pytest.raises(InputError, match=r"download failed.*put it in .*UD_English-EWT"):
        read_corpus("ewt:dev")
    (served / "en_ewt-ud-dev.conllu").write_bytes(WORD)
    with pytest.raises(InputError, match="wrong checksum"):
        read_corpus("ewt:dev")
    monkeypatch.setitem(ud.EWT_SHA256, "dev", hashlib.sha256(WORD).hexdigest())
    assert read_corpus("ewt:dev") == [[("Hi", "UH")]]
    assert "CC BY-SA" in caplog.text
    (served / "en_ewt-ud-dev.conllu").unlink()
    assert read_corpus("UD_English-EWT:dev", tagset="upos") == [[("Hi", "INTJ")]]


def test_the_penn_sample_is_fetched(nltk_home, served, caplog):
    for index in (None, "<html><body>Log in to our wi-fi<br></body></html>"):
        if index:
            (served / "index.xml").write_text(index)
        with pytest.raises(InputError, match=r"download failed.*unpack it in .*corpora"):
            read_corpus("treebank:test")
    path = penn_sample(served)
    data = path.read_bytes()
    (served / "index.xml").write_text(
        f'<nltk_data><packages><package id="treebank" subdir="corpora" url="{path.as_uri()}" '
        f'size="{len(data)}" unzipped_size="{20 * len(TREE)}" '
        f'checksum="{hashlib.md5(data).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(data).hexdigest()}"/></packages><collections/></nltk_data>'
    )
    assert read_corpus("treebank:test") == [[("Hi", "UH")]] * 20
    assert "non-commercial" in caplog.text


def test_corpora_that_stay_zipped(nltk_home):
    members = {"masc_tagged/written/a.txt": "Go_VB", "masc_tagged/categories.txt": ""}
    zipped(nltk_home / "masc_tagged.zip", members)
    penn_sample(nltk_home)
    assert read_corpus("masc_tagged") == [[("Go", "VB")]]
    assert len(read_corpus("treebank:test")) == 20


@pytest.mark.parametrize("name", ["treebank", "conll2007"])
def test_a_damaged_zip_is_named(nltk_home, name):
    (nltk_home / f"{name}.zip").write_bytes(b"PK, and no more")
    with pytest.raises(InputError, match=rf"{name}\.zip"):
        read_corpus(name)


@pytest.mark.skipif(nltk.__version__.startswith("3.9"), reason="it reads such files")
@pytest.mark.filterwarnings("ignore:NLTK will not read")
def test_a_refusal_by_nltk_says_what_to_do(nltk_home):
    (nltk_home / "mac_morpho").mkdir()
    (nltk_home / "mac_morpho" / "a.txt").write_text("Sim_ADV\n")
    (nltk_home / "mac_morpho").chmod(0o777)
    with pytest.raises(InputError, match=r"NLTK cannot read.*writable"):
        read_corpus("mac_morpho")


@pytest.mark.parametrize(
    ("file", "content", "encoding", "pair"),
    [
        ("floresta/a.ptb", "(NP (>N+art o))\n", "latin-1", ("o", "art")),
        ("jeita/a.chasen", "猫\tネコ\t猫\t名詞-一般\t\t\nEOS\n", "utf-8", ("猫", "名詞-一般")),
        (
            "knbc/corpus1/a/KN1-1-1-1",
            "猫 ねこ 猫 名詞 6 普通名詞 1\nEOS\n",
            "euc-jp",
            ("猫", "名詞"),
        ),
    ],
)
def test_a_tag_is_only_the_part_of_speech(nltk_home, file, content, encoding, pair):
    (nltk_home / file).parent.mkdir(parents=True)
    (nltk_home / file).write_text(content, encoding)
    assert read_corpus(file.partition("/")[0]) == [[pair]]


def test_nltk_has_a_reader_for_every_name():
    assert set(named.NLTK_CORPORA) <= set(vars(nltk.corpus))


@pytest.mark.parametrize(
    ("name", "message"),
    [("ewt:all", "train, dev, test"), ("nope", "no such file"), ("UD_A-B/../c", "no such file")],
)
def test_wrong_names(name, message):
    with pytest.raises(InputError, match=message):
        read_corpus(name)
