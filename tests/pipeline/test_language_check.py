"""The notice that a text may be in another language."""

import re
from pathlib import Path

import pytest

import tagger
from tagger.corpora.places import data_folder
from tests.cli.conftest import make

# Written for these tests. Each is repeated to make a long text.
FOREIGN = {
    "fr": "Le facteur est passé ce matin, mais il n'a laissé aucune lettre pour la voisine. ",
    "es": "El cartero llegó esta mañana, pero no dejó ninguna carta para la vecina del quinto. ",
    "nl": "De postbode is vanochtend langs geweest, maar had geen brief voor de buurvrouw. ",
    "ru": "Почтальон приходил сегодня утром, но не оставил для соседки ни одного письма. ",
    "hi": "डाकिया आज सुबह आया था, लेकिन पड़ोसन के लिए कोई चिट्ठी नहीं छोड़ गया। ",
    "zh": "邮递员今天早上来过了，但是没有给住在五楼的邻居留下任何信件。",
}
ENGLISH = "The postman came this morning, but he left no letter for the woman next door. "


@pytest.fixture
def notices(caplog):
    return lambda: [message for message in caplog.messages if "--lang" in message]


@pytest.mark.parametrize("language", FOREIGN)
def test_it_is_said_once_of_a_long_text(notices, language):
    model = tagger.load()
    model.tag_text(FOREIGN[language])
    assert not notices()
    for _ in range(2):
        model.tag_text(FOREIGN[language] * 40)
    assert len(notices()) == 1


def test_and_of_many_short_ones(notices):
    tagger.load().tag_table([FOREIGN["ru"]] * 40)
    assert len(notices()) == 1


def test_the_command_names_the_first_such_file(cli, notices):
    make({"d/a.txt": ENGLISH * 900, "d/b.txt": FOREIGN["fr"] * 40, "d/c.txt": FOREIGN["es"] * 40})
    cli("tag", "d", "-o", "out")
    [notice] = notices()
    assert str(Path("d/b.txt")) in notice


@pytest.mark.parametrize(
    "text", [FOREIGN["fr"] * 20 + ENGLISH * 100, " ".join(map(str, range(10**6, 10**6 + 999)))]
)
def test_a_quotation_or_numbers_are_no_other_language(notices, text):
    tagger.load().tag_text(text)
    assert not notices()


@pytest.mark.parametrize("sentences", [100, 900])
def test_nor_is_hungarian_to_a_small_model_of_it(notices, sentences):
    folder = data_folder() / "ud" / "UD_Hungarian-Szeged"
    if not folder.is_dir():
        pytest.skip("the treebank is not under TAGGER_DATA")
    train, dev = (folder / f"hu_szeged-ud-{split}.conllu" for split in ("train", "dev"))
    model = tagger.Tagger.train(tagger.read_corpus(train)[:sentences])
    model.tag_texts(re.findall(r"^# text = (.*)", dev.read_text("utf-8"), re.MULTILINE))
    assert not notices()
    model.tag_text(ENGLISH * 40)
    assert notices()
