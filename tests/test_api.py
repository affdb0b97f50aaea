import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger import TaggerError
from tests.conftest import python, tags_of, words_of


def tag(model, text, **options):
    return tags_of(model.tag(text.split(), **options))


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Time flies like an arrow", "NN VBZ IN DT NN"),
        ("The company said blorfing costs rose .", "DT NN VBD NN NNS VBD ."),
        ("They paid 48,213 dollars .", "PRP VBD CD NNS ."),
        ("It was n’t cheap — sadly …", "PRP VBD RB JJ : RB ."),
        ("THE BANK WILL RAISE RATES NEXT YEAR .", "DT NN MD VB NNS JJ NN ."),
        ("the bank will raise rates next year .", "DT NN MD VB NNS JJ NN ."),
        ("The Bank Will Raise Rates Next Year .", "DT NN MD VB NNS JJ NN ."),
        ("He left -- and then 👍 ✅ ⏰", "PRP VBD : CC RB NFP NFP NFP"),
        ("• We loved it 😀", "NFP PRP VBD PRP NFP"),
    ],
)
def test_hard_sentences(english, text, tags):
    assert tag(english, text) == tags


def test_spelling_variants_are_looked_up_alike_and_come_back_untouched(english):
    odd = ["The", "cafe\u0301", "is", "n’t", "ﬁ\xadne"]
    assert english.posteriors(odd) == english.posteriors(["The", "café", "is", "n't", "fine"])
    assert [word for word, _ in english.tag(odd)] == odd


def test_a_penn_model_tags_punctuation_that_it_never_saw(small):
    sentences = small.tag_text('She saw (two) "small" sails — 😀 • [slowly].')
    marks = [token.tag for sentence in sentences for token in sentence if not token.text.isalpha()]
    assert " ".join(marks) == "-LRB- -RRB- `` '' : : : -LRB- -RRB- ."


@given(st.lists(st.lists(st.text(st.characters(), max_size=6), max_size=5), max_size=4))
def test_any_tokens_get_one_tag_each(english, sentences):
    tagged = english.tag_sents(iter(sentence) for sentence in sentences)
    assert words_of(tagged) == sentences
    assert tagged == [english.tag(sentence) for sentence in sentences]
    assert [len(english.posteriors(sentence)) for sentence in sentences] == [*map(len, sentences)]


def test_a_generator_may_fill_one_list_again(english):
    def sentences():
        buffer = []
        for words in (["It", "ran"], ["Go"]):
            buffer += words
            yield buffer
            buffer.clear()

    assert english.tag_sents(sentences()) == [[("It", "PRP"), ("ran", "VBD")], [("Go", "VB")]]


def test_emoji_are_symbols(english):
    assert tag(english.with_tagset("upos"), "Great 👍 ✅ work").split()[1:3] == ["SYM", "SYM"]


def test_wrong_types(english):
    for call in (
        english.tag,
        english.tag_sents,
        english.posteriors,
        lambda text: english.tag_sents([text]),
    ):
        with pytest.raises(TypeError, match="tag_text"):
            call("It ran")
    with pytest.raises(TypeError, match="not None"):
        english.tag(["It", None])


def test_long_and_strange_sentences(english):
    for words in (
        ["The", "dog", "ran", "and"] * 5000,
        [f"zq{chr(97 + n % 26) * (n % 7)}x" for n in range(200)],
    ):
        tokens = english.analyse(words)
        assert [(token.text, token.tag) for token in tokens] == english.tag(words)
        assert min(token.confidence for token in tokens) > 0
        assert -1e6 < english.log_probability(words) < -1000


def test_fixed_tags_steer_their_neighbours(english):
    assert tag(english, "I saw her duck") == "PRP VBD PRP$ NN"
    assert tag(english, "I saw her duck", fixed={3: "VB"}) == "PRP VBD PRP VB"
    assert english.posteriors(["the", "end"], fixed=["VBZ", None])[0] == {"VBZ": pytest.approx(1)}
    for wrong in ({9: "VB"}, {0: "VERB"}, ["VB"]):
        with pytest.raises(TaggerError):
            tag(english, "I saw", fixed=wrong)


def test_lexicon(english):
    held = pickle.loads(pickle.dumps(english.with_lexicon({"table": ["VB"]})))
    assert (tag(held, "The table"), tag(english, "The table")) == ("DT VB", "DT NN")
    assert tag(held, "The table", fixed={1: "NN"}) == "DT NN"
    with pytest.raises(TaggerError, match="'NOPE'"):
        english.with_lexicon({"table": ["NOPE"]})


def test_doubt(english):
    words = ["Time", "flies", "like", "an", "arrow"]
    assert ["VB", "NNS", "IN", "DT", "NN"] in [tags for tags, _ in english.n_best(words, 10)]
    assert [token.guessed for token in english.analyse(["A", "blorf"])] == [False, True]
    assert english.log_probability(words) > english.log_probability(words[::-1])
    assert english.n_best([], 3) == [([], pytest.approx(1))]
    with pytest.raises(TaggerError, match="1,000"):
        english.n_best(words, 10**9)


def test_text_offsets_hold_across_blocks(english):
    text = "Émile ran.\r\nHe “fell”\0 down. " * 40_000
    sentences = english.tag_text(text, jobs=2)
    assert len(sentences) == 80_000
    assert all(
        text[token.start : token.end] == token.text for sentence in sentences for token in sentence
    )


def test_upos(english, small):
    assert tag(english.with_tagset("upos"), "She has left") == "PRON AUX VERB"
    with pytest.raises(TaggerError, match="no upos"):
        small.with_tagset("upos")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_threads_and_processes_give_the_serial_tags(english, small, sample, method):
    sentences = words_of(sample) * 2000
    for model in (english, small):
        serial = model.tag_sents(sentences)
        assert model.tag_sents(sentences, jobs=2) == serial
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(model.tag_sents, [sentences] * 2)) == [serial] * 2
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.map(model.tag, sentences[:20]) == serial[:20]


def test_small_jobs_import_neither_numba_nor_nltk():
    code = (
        "import sys, tagger; assert 'numpy' not in sys.modules; tagger.load().tag_text('It ran.')"
    )
    assert python(f"{code}; print({{'numba', 'nltk'}} & set(sys.modules))").stdout == "set()\n"
