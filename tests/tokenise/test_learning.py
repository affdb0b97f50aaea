"""What a corpus teaches."""

import io
import json
import zipfile
from itertools import product

import pytest

import tagger
from tagger.errors import ModelError
from tagger.storage import tokeniser as stored
from tagger.storage.packing import DAMAGE, compressed, decompressed
from tagger.tokenise.multiword import Expander
from tagger.tokenise.training import BoundaryCounter, tokeniser_for
from tests.tokenise.corpora import cut, learnt_from, tagged, write_conllu

FRENCH = [
    "Il/PRON parle/VERB du=de/ADP+le/DET port/NOUN|./PUNCT",
    "Au=À/ADP+le/DET parc/NOUN elle/PRON va/VERB au=à/ADP+le/DET port/NOUN|./PUNCT",
    "Il/PRON mange/VERB des/DET noix/NOUN|./PUNCT",
    "Le/DET prix/NOUN des=de/ADP+les/DET noix/NOUN monte/VERB|./PUNCT",
    "L'/DET|eau/NOUN s'/PRON|écoule/VERB|,/PUNCT dit/VERB|-elle/PRON|./PUNCT",
    "Il/PRON a/VERB 12_000/NUM noix/NOUN|./PUNCT",
]
GERMAN = [
    "Am=An/ADP+dem/DET 4./ADJ Juni/NOUN kam/VERB sie/PRON zum=zu/ADP+dem/DET Fest/NOUN|./PUNCT",
    "Er/PRON isst/VERB Obst/NOUN|,/PUNCT z./ADP B./NOUN im=in/ADP+dem/DET Park/NOUN|./PUNCT",
]
CHINESE = ["我们/PRON|喜欢/VERB|北京/PROPN|。/PUNCT", "他/PRON|在/ADP|学校/NOUN|学习/VERB|。/PUNCT"]


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    return tagger.train(write_conllu(tmp_path_factory.mktemp("fr") / "c.conllu", *FRENCH))


@pytest.mark.parametrize(
    ("corpus", "text", "expected"),
    [
        (FRENCH, "Elle parle au port. Du parc!", "Elle parle à le port . | De le parc !"),
        (
            FRENCH,
            "Il mange des noix. Le prix des noix monte.",
            "Il mange des noix . | Le prix de les noix monte .",
        ),
        (FRENCH, "L'eau s'écoule, parle-elle.", "L' eau s' écoule , parle -elle ."),
        (
            GERMAN,
            "Am 9. Juni kam er zum Park, z. B. im Juni.",
            "An dem 9. Juni kam er zu dem Park , z. B. in dem Juni .",
        ),
        (CHINESE, "他喜欢学校。我们在北京学习。", "他 喜欢 学校 。 | 我们 在 北京 学习 。"),
    ],
)
def test_a_treebank_teaches_its_tokenisation(tmp_path, corpus, text, expected):
    model = tagger.train(write_conllu(tmp_path / "c.conllu", *corpus))
    assert cut(model.model.tokeniser, text) == expected


def test_words_that_are_not_written_out_share_a_span(french):
    found = french.tag_text("Il va au port.")[0]
    assert [(t.text, t.tag, t.start, t.end) for t in found[2:4]] == [
        ("à", "ADP", 6, 8),
        ("le", "DET", 6, 8),
    ]


@pytest.mark.parametrize("space", [" ", "\xa0", " \n "])
def test_a_word_holds_only_single_spaces(french, space):
    assert french.model.tokeniser.tokenise(f"Il mange 34{space}500 noix.").words.item(2) == "34 500"


@pytest.mark.parametrize(
    ("sentences", "text", "expected"),
    [
        (
            ["Sie/P kam/V am/R 7./A Juli/N ./S", "Der/D 1./A Tag/N ./S"],
            "Sie kam am 8. Juli.",
            "Sie kam am 8. Juli .",
        ),
        (
            ["Dort/V -elle/P ici/A ?/S", "Pars/V -tu/P ici/A ?/S"],
            "Dort-elle ici ?",
            "Dort -elle ici ?",
        ),
        (["Dit/P is/V 'n/D huis/N ./S"], "Dit is 'n kat.", "Dit is 'n kat ."),
        (["Hy/P sien/V ba'/N daar/A ./S"], "Hy sien ba' daar.", "Hy sien ba' daar ."),
        (["Voici/V l'/D eau/N ./S"], "Voici l'or.", "Voici l' or ."),
        (["It/P don't/V go/V ./S"], "We don't go.", "We don't go ."),
        (["我们/P 喜欢/V 北京/N 。/S"], "北京喜欢我们。", "北京 喜欢 我们 。"),
        (
            ["the/D dog/N runs/V", "a/D cat/N sits/V"],
            "the dog runs a cat sits. So it is.",
            "the dog runs a cat sits . | So it is .",
        ),
    ],
)
def test_a_corpus_with_no_spacing_teaches_its_words(sentences, text, expected):
    assert cut(learnt_from(*sentences), text) == expected


def test_a_german_model_keeps_short_gender_endings():
    tokeniser = learnt_from(*["Er/P und/K sie/P fahren/V 9/Z km/N //S h/N :/S gut/A ./S"] * 3)
    expected = "Jede:r Fahrer*in und ein/e Kund_in , er / sie : gut"
    assert cut(tokeniser, "Jede:r Fahrer*in und ein/e Kund_in, er/sie:gut") == expected


@pytest.mark.parametrize("marks", ["\"'", "״׳"])
def test_hebrew_marks_are_the_ascii_ones_of_the_corpus(tmp_path, marks):
    sentences = ['נשיא/NOUN ארה"ב/PROPN דיבר/VERB|./PUNCT', "ג'ון/PROPN דיבר/VERB|./PUNCT"]
    tokeniser = tagger.train(write_conllu(tmp_path / "c.conllu", *sentences)).model.tokeniser
    text = "נשיא ארה{0}ב דיבר. ג{1}ון {0}דיבר{0}.".format(*marks)
    tokens = tokeniser.tokenise(text)
    assert " ".join(tokens.sentences.spellings().tolist()) == "נשיא ארה\"ב דיבר . ג'ון “ דיבר ” ."
    assert tokens.words.item(1) == f"ארה{marks[0]}ב"


def test_the_penn_treebank_is_followed(penn):
    text = "Mr. O. Vale cannot buy well-known Acme Corp. (U.S.) shares. They're $5.50."
    expected = "Mr. O. Vale can not buy well-known Acme Corp. ( U.S. ) shares . | They 're $ 5.50 ."
    assert cut(penn.model.tokeniser, text) == expected


def test_unseen_multiword_tokens_go_by_their_affixes():
    seen = [
        ("darlo", "dar", "lo"),
        ("verlo", "ver", "lo"),
        ("wktb", "w", "ktb"),
        ("wqal", "w", "qal"),
    ]
    expander = Expander(dict.fromkeys([*seen, ("zum", "zu", "dem")], 1.0))
    assert expander.words("Comprarlo") == ("Comprar", "lo")
    assert expander.words("wdrs") == ("w", "drs")
    assert expander.words("ZUM") == ("ZU", "DEM")
    assert expander.words("other") == ("other",)


def test_a_dictionary_is_enough():
    tokeniser = tokeniser_for(["l'", "eau", "env.", "est", "là", "peut-être", ",", "."])
    assert (
        cut(tokeniser, "l'eau est peut-être là, env. Six") == "l' eau est peut-être là , env. Six"
    )


def test_a_taggers_counts_are_enough():
    sentences = tagged("A/D well/R -/H known/V dept./N had/V it/P ./S", "Voici/V l'/D eau/N ./S")
    counts = tagger.Tagger.train(sentences).model.first.counts()
    assert (
        cut(BoundaryCounter().tokeniser(counts), "A far-off l'or. It") == "A far - off l' or . | It"
    )


def packed(model):
    return stored.pack(model.model.tokeniser, 1)


def test_extending_equals_training_on_both(tmp_path, sample):
    more = tagged("It/PRP is/VBZ n't/RB 3./JJ here/RB ./.")
    assert packed(tagger.Tagger.train(sample).extend(more, weight=1, new_tags=True)) == packed(
        tagger.Tagger.train(sample + more)
    )
    files = [
        write_conllu(tmp_path / f"{n}.conllu", *corpus) for n, corpus in enumerate([FRENCH, GERMAN])
    ]
    tagger.train(files[0]).save(tmp_path / "m")
    assert packed(tagger.load(tmp_path / "m").extend(files[1], weight=1, new_tags=True)) == packed(
        tagger.train(files)
    )


def test_details_never_reach_the_file(tmp_path):
    sentence = "Ask/VERB jo@secret.org's=jo@secret.org/X+'s/PART 867-5309's=867-5309/NUM+'s/PART "
    sentence += "www.secret.org/X|./PUNCT"
    model = tagger.train(write_conllu(tmp_path / "c.conllu", sentence))
    stored = b"".join(
        decompressed(data) if name.endswith("zst") else data for name, data in packed(model).items()
    )
    assert b"Ask" in stored
    assert b"secret" not in stored
    assert b"5309" not in stored


def test_a_saved_model_cuts_alike(french, tmp_path):
    french.save(tmp_path / "m")
    text = "L'eau du parc, dit-elle. Il mange des noix."
    assert tagger.load(tmp_path / "m").tag_text(text) == french.tag_text(text)


def test_tables_of_another_version_are_rebuilt(french):
    members = packed(french)
    header = json.loads(members["cutting.json"]) | {"tables_version": 0}
    rebuilt = stored.unpack(
        members | {"cutting.json": json.dumps(header).encode(), "odds/cases.zst": b""}
    )
    assert stored.pack(rebuilt, 1) == members


@pytest.mark.parametrize(
    ("member", "data"),
    [
        ("odds/cases.zst", bytes(40)),
        ("odds/habits.zst", bytes(1)),
        ("odds/factors.zst", b"\xff" * 20),
        ("expansions.zst", b'[[1, "du", "", "le"]]'),
        ("expansions.zst", b'[[-1, "du", "de", "le"]]'),
    ],
)
def test_damage_is_refused(french, tmp_path, member, data):
    with (
        zipfile.ZipFile(io.BytesIO(french.model.to_bytes())) as old,
        zipfile.ZipFile(tmp_path / "m", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(
                name, compressed(data, 1) if name == f"cutting/{member}" else old.read(name)
            )
    with pytest.raises(ModelError, match="damaged"):
        tagger.load(tmp_path / "m").tag_text("Il va.")


@pytest.mark.parametrize("contraction", ["", "|a", "do\0nt", 3])
def test_damaged_contractions_are_refused(french, contraction):
    members = packed(french)
    header = json.loads(members["cutting.json"]) | {"contractions": [contraction]}
    with pytest.raises(DAMAGE):
        stored.unpack(members | {"cutting.json": json.dumps(header).encode()})


def in_many_words(sentence):
    """A corpus that is large enough to show its language. The noun of `sentence` varies."""
    nouns = map("".join, product("bdfgklmnprstv", "aeiou", "bdgkmnp", "aeo"))
    return tagged(*map(sentence.format, nouns), times=1)


ENGLISH = "He/P and/C she/P saw/V that/C it/P was/V in/R the/D {}/N on/R my/D way/N ./S"
ITALIAN = "Il/D {}/N in/R via/N St./N Moritz/N ./S"


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        (in_many_words(ENGLISH), "Capt. Bo can not . | Prof. Li 'll go"),
        (in_many_words(ITALIAN)[:20], "Capt. Bo can not . | Prof. Li 'll go"),
        (in_many_words(ITALIAN), "Capt . | Bo cannot . | Prof. Li'll go"),
    ],
)
def test_only_a_corpus_that_is_plainly_not_english_loses_its_lists(corpus, expected):
    saved = stored.unpack(packed(tagger.Tagger.train(corpus)))
    assert cut(saved, "Capt. Bo cannot. Prof. Li'll go") == expected


def test_extending_settles_the_lists_as_training_does():
    italian, english = in_many_words(ITALIAN), in_many_words(ENGLISH)
    extended = tagger.Tagger.train(italian).extend(english, weight=1, new_tags=True)
    assert packed(extended) == packed(tagger.Tagger.train(italian + english))


def test_a_file_with_no_lists_gets_the_english_ones():
    members = packed(tagger.Tagger.train(in_many_words(ITALIAN)))
    header = json.loads(members["cutting.json"]) | {"contractions": ["lem me"]}
    del header["word_lists"]
    older = stored.unpack(members | {"cutting.json": json.dumps(header).encode()})
    assert cut(older, "Capt. Bo cannot lemme") == "Capt. Bo can not lem me"


@pytest.mark.parametrize("lists", [3, {"titles": 3}, {"titles": [3]}, {"clitics": ["("]}])
def test_damaged_lists_are_refused(french, lists):
    members = packed(french)
    header = json.loads(members["cutting.json"]) | {"word_lists": lists}
    with pytest.raises(DAMAGE):
        stored.unpack(members | {"cutting.json": json.dumps(header).encode()})


def test_text_with_no_white_space_streams(tmp_path, cli):
    tagger.train(write_conllu(tmp_path / "c.conllu", *CHINESE)).save(tmp_path / "m")
    (tmp_path / "in.txt").write_text("我们喜欢北京。" * 200_000, "utf-8")
    lines = cli("tag", "in.txt", "-m", "m").splitlines()
    assert (len(lines), set(lines)) == (200_000, {"我们/PRON 喜欢/VERB 北京/PROPN 。/PUNCT"})
