"""What holds with no corpus, and for every model."""

import re
import time
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger import limits
from tagger.text.characters import INVISIBLE, code_points, to_text
from tagger.tokenise import kinds
from tagger.tokenise.assembling import LONGEST_SENTENCE
from tagger.tokenise.boundary_classifier import classifier_of
from tagger.tokenise.constraints import NO_WORDS
from tagger.tokenise.first_pass import first_pass, new_workspace
from tagger.tokenise.kinds import ends_sentence
from tagger.tokenise.model import no_model
from tagger.tokenise.tokeniser import OverlongChunkError, Tokeniser
from tests.tokenise.corpora import cut

NO_MODEL = no_model()
FORMATS = dict.fromkeys(map(ord, f"{INVISIBLE}\xad\u200c\u200d"))
BITS = [*"aB1 .,!?'\"’“”()[]-—@:/#*\n\t\xa0。中😀\u200d\u0301İ¹•", "Mr", "n't", "www", "The", "1. "]


@pytest.fixture(scope="module", params=["no corpus", "a small corpus", "English"])
def tokeniser(request, small, english):
    models = {"a small corpus": small, "English": english}
    return models[request.param].model.tokeniser if request.param in models else Tokeniser()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://example.org/a?b=1.", "See https://example.org/a?b=1 ."),
        ("(www.a.org/x_(y)) or jo.b@ex.com, ok", "( www.a.org/x_(y) ) or jo.b@ex.com , ok"),
        ("Try example.co.uk:80/a or o'dea@ex.ie.", "Try example.co.uk:80/a or o'dea@ex.ie ."),
        (
            "Bring fruit, e.g. figs. “It is ripe.” We ate.",
            "Bring fruit , e.g. figs . | “ It is ripe . ” | We ate .",
        ),
        ("I can't, she’d've Kim's cannot", "I ca n't , she ’d 've Kim 's can not"),
        ("I'd say they lock'd Acme Inc.'s door", "I 'd say they lock'd Acme Inc. 's door"),
        ("so he 's in the girls' room", "so he 's in the girls ' room"),
        ("Thanks @42_otters for #Euro2024", "Thanks @42_otters for #Euro2024"),
        ("we &lt;3 it and <3 you", "we &lt;3 it and <3 you"),
        ("Mail jo42b@example.org now", "Mail jo42b@example.org now"),
        ("Dr. J. Oh paid $3,000.50 on 1/2/99.", "Dr. J. Oh paid $ 3,000.50 on 1/2/99 ."),
        ("It was the 1970s. We left.", "It was the 1970s . | We left ."),
        ('"Why?" she asked. It fell.[3] Then', '" Why ? " she asked . | It fell . [ 3 ] | Then'),
        ("It heals.²³ Others differ.", "It heals . ²³ | Others differ ."),
        ("_Shut the door._ It is cold.", "_ Shut the door . _ | It is cold ."),
        ("We sat . . . and sat.", "We sat . . . and sat ."),
        ("Alas! cried the cook.", "Alas ! cried the cook ."),
        ("Fish &amp; chips &#38; peas", "Fish &amp; chips &#38; peas"),
        ("a \t\xa0 👩\u200d👩\u200d👧 b 👍🏽🇳🇴 :-)", "a 👩\u200d👩\u200d👧 b 👍🏽 🇳🇴 :-)"),
        ("Привет, мир! Как дела?", "Привет , мир ! | Как дела ?"),
        ("यह किताब है। वह घर है।", "यह किताब है । | वह घर है ।"),
        ("他说：“你好。”再见。", "他 说 ： “ 你 好 。 ” | 再 见 。"),
        ("cafe\u0301 time", "cafe\u0301 time"),
        ("Fahrer:innen, Ärzt*innen, Kund_innen", "Fahrer:innen , Ärzt*innen , Kund_innen"),
        ("Leser/innen und Leser/-innenbriefe", "Leser/innen und Leser/-innenbriefe"),
        (":D\u200d and 🇳🇴\u200d", ":D\u200d and 🇳🇴\u200d"),
        ("Note:in time", "Note : in time"),
        ("\u200cمی\u200cرود \u200c അവന്\u200d.\u200c", "می\u200cرود അവന്\u200d ."),
        ("a ❤\ufe0f\u200d🔥 b", "a ❤\ufe0f\u200d🔥 b"),
    ],
)
def test_ordinary_text(tokeniser, text, expected):
    assert cut(tokeniser, text) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One line\nand\nanother\n \nNew one", "One line and another | New one"),
        ("Method:\n1. Boil water\n2. Add rice.", "Method : | 1 . Boil water | 2 . Add rice ."),
        ("We need\n- rope\n- two nails", "We need | - rope | - two nails"),
        ("(a) Boil water (b) Add rice", "( a ) Boil water | ( b ) Add rice"),
        ("## Usage\nrun it twice.", "## Usage | run it twice ."),
        (
            "Bridge reopens\nDrivers crossed it today.",
            "Bridge reopens | Drivers crossed it today .",
        ),
        ("They sailed on to\nLisbon at dawn.", "They sailed on to Lisbon at dawn ."),
        (
            "It had risen by then to about\n12. We left.",
            "It had risen by then to about 12 . | We left .",
        ),
        (
            "After many months of talks the two sides at last agreed to visit\nBrzezinski at home.",
            "After many months of talks the two sides at last agreed to visit Brzezinski at home .",
        ),
        ("The govern-\n  ment and its min\xad\nisters", "The government and its ministers"),
    ],
)
def test_layout(tokeniser, text, expected, line_end):
    assert cut(tokeniser, text.replace("\n", line_end)) == expected


def test_by_line_sentences_end_at_line_ends_only(tokeniser):
    assert (
        cut(tokeniser, "It ran. It fell\nand ro-\nse", by_line=True)
        == "It ran . It fell | and ro - | se"
    )


def test_a_mended_word_spans_what_was_dropped(tokeniser):
    text = "A \x1b[1;31mred\x1b[0m um-\nbrella, \x1b[4mu\x1b[0mp."
    tokens = tokeniser.tokenise(text)
    assert tokens.words.tolist() == ["A", "red", "umbrella", ",", "up", "."]
    assert tokens.spans.tolist() == ["A", "red", "um-\nbrella", ",", "u\x1b[0mp", "."]


@pytest.mark.parametrize("mark", [*"\u2060\u200e\u200f\u061c\u202a\u2066\u2063", "\u202c\u200e"])
def test_an_invisible_character_changes_nothing(tokeniser, mark):
    text = "We waited—nobody came. Don't pay $25, “Kim”."
    expected = tokeniser.tokenise(text)
    for place in range(len(text) + 1):
        marked = text[:place] + mark + text[place:]
        tokens = tokeniser.tokenise(marked)
        assert tokens.sentences.spellings().tolist() == expected.sentences.spellings().tolist()
        assert tokens.bounds.tolist() == expected.bounds.tolist()
        assert [span.replace(mark, "") for span in tokens.spans.tolist()] == expected.spans.tolist()
    assert cut(tokeniser, f"{mark}wai{mark}ted{mark}") == f"wai{mark}ted"
    assert cut(tokeniser, mark) == ""


def test_straight_quotes_are_spelt_with_their_direction(tokeniser):
    spelt = tokeniser.tokenise("He said \"go\", and 'we don`t'.").sentences.spellings().tolist()
    assert " ".join(spelt) == "He said “ go ” , and ` we do n't ' ."


@settings(max_examples=200)
@given(text=st.lists(st.sampled_from(BITS)).map("".join) | st.text())
def test_tokens_are_the_text_without_its_white_space(tokeniser, text):
    text = text.replace("\x1b", "")
    tokens = tokeniser.tokenise(text, by_line=True)
    kept = [c for c in text if not c.isspace() and c >= " " and c not in "\x7f\u200b\ufeff"]
    found = "".join(tokens.surface[~tokens.joined].tolist())
    assert found.translate(FORMATS) == "".join(kept).translate(FORMATS)
    assert all(word.translate(FORMATS) for word in tokens.words.tolist())
    assert (tokens.words.lengths > 0).all()
    assert (np.diff(tokens.bounds) > 0).all()
    assert tokens.bounds[-1] == len(tokens.words)


@given(texts=st.lists(st.lists(st.sampled_from(BITS)).map("".join), max_size=4))
def test_nothing_carries_over_a_blank_line(tokeniser, texts):
    alone = filter(None, (cut(tokeniser, text) for text in texts))
    assert cut(tokeniser, "\n\n".join(texts)) == " | ".join(alone)


@pytest.mark.parametrize(
    "text", ["Dr. The end.", "• The end.", 'It ends.[3] "So?"', "We . . . sat", "Kim's dog's. it"]
)
def test_a_label_that_a_rule_excludes_has_no_probability(tokeniser, text):
    """Even if the classifier has no opinion, so that every choice is left to the HMM."""
    cases, features, factors, thresholds = tokeniser.model.classifier[:4]
    uniform = np.full_like(cases, 1 / kinds.LABELS)
    uniform[:, kinds.TOKEN] = 0.01  # So that clitics are split.
    model = replace(
        tokeniser.model,
        classifier=classifier_of(uniform, features.keys[:0], factors[:0], thresholds),
    )
    room = new_workspace(len(text))
    found = first_pass(code_points(text), model, False, NO_WORDS, room)
    pretokens, count = found.pretokens, found.ambiguous
    ambiguous, shares = room.predictions.ambiguous[:count], room.predictions.shares[:count]
    kind, following = pretokens.kinds[ambiguous], pretokens.kinds[ambiguous + 1]
    is_bound = np.isin(kind, [kinds.LABEL, kinds.SPACED_DOT, kinds.ABBREVIATION_STOP])
    goes_on, ends_words = is_bound | (following == kinds.TRAILER), kind == kinds.CLITIC
    assert (goes_on | ends_words).any()
    assert not shares[goes_on][:, ends_sentence(np.arange(kinds.LABELS))].any()
    assert not shares[ends_words, : kinds.SENTENCE + 1].any()
    assert kinds.CLITIC not in following  # Only one label is left after an apostrophe.


@given(st.lists(st.sampled_from([*"\x1b\x1b[[(B0;m~ a", "\x1b[", "0" * 63])).map("".join))
def test_escape_sequences_are_dropped(text):
    room = new_workspace(len(text))
    pretokens = first_pass(code_points(text), NO_MODEL, False, NO_WORDS, room).pretokens
    assert to_text(pretokens.chars) == re.sub(r"\x1b(?:\[[0-?]{0,64}[@-~]|\(B)", "", text)


def test_text_with_no_stops_is_still_cut():
    bounds = Tokeniser().tokenise("字" * (2 * LONGEST_SENTENCE + 5)).bounds
    assert np.diff(bounds).tolist() == [LONGEST_SENTENCE, LONGEST_SENTENCE, 5]


def test_an_endless_word_is_refused():
    with pytest.raises(OverlongChunkError) as caught:
        Tokeniser().tokenise("So " + "o" * (limits.TOKEN_CHARACTERS + 1))
    assert caught.value.start == 3


@pytest.mark.parametrize("bit", ["a.", "a@", "1. A ", "^_", "[1", "x://(", "-\n", "A. Ab. "])
def test_time_is_linear(english, bit):
    tokeniser, text = english.model.tokeniser, (bit * 2_000 + " ") * 20
    tokeniser.tokenise(bit)
    start = time.process_time()
    tokeniser.tokenise(text)
    assert time.process_time() - start < 2
