"""The built-in model's tokeniser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger.storage import tokeniser as stored
from tagger.tokenise.training import BoundaryCounter
from tests.tokenise.corpora import cut


@pytest.mark.parametrize(
    "sentences",
    [
        ["Stir in 3 dsp. of honey."],
        ["They cultured Vibrio cf. and Mucor gr. in flasks."],
        ["Turn to subs. 7 of the act."],
        ["He quoted Hab. 2:14 twice."],
        ["She cited Ames v. Holt, 88 F.2d 10 (2nd Dist. 1937)."],
        ["It ran in Arch. Oral. Pathol. that spring."],
        ["They staged Oliver! at the school."],
        ["Ho! shouted the mate."],
        ["We took route C.", "Nothing went wrong."],
        ["They moved to the U.K.", "Then it rained."],
        ["The U.S. Navy sent Lt. Ann B. Cole."],
        ["I asked Tom.", "Yes.", "Fine.", "We left."],
        ["No.", "I want bus No. 9."],
        ["It is 6 in. long."],
        ["Ask the Dr.", "She knows."],
        ["Go and find the Capt.", "The boat is ready."],
        ["Dr. Long met Mr. Best and St. Anne."],
        ["4:12 And they came to the well."],
        ["We went home.", "then we slept."],
        ["I sold it.", "40 people had asked."],
        [
            "Harbour plan is dropped after a long and bitter fight over its rising cost",
            "The vote was close.",
        ],
    ],
)
def test_sentences(english, sentences):
    text = "".join(sentence + (" " if sentence[-1] == "." else "\n") for sentence in sentences)
    found = english.tag_text(text)
    assert [text[sentence[0].start : sentence[-1].end] for sentence in found] == sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We shut at 5p.m. on Friday.", "We shut at 5 p.m. on Friday ."),
        ("It took 6months on the 3rd try.", "It took 6 months on the 3rd try ."),
        ("She isn´t and he can`t.", "She is n´t and he ca n`t ."),
        ("Im sure theyve left.", "I m sure they ve left ."),
        ("The dog wagged its tail.", "The dog wagged its tail ."),
        ("He kept walkin' past the girls' room.", "He kept walkin' past the girls ' room ."),
        ("They lock'd it to-night.", "They lock'd it to-night ."),
        ("'Twas @kim's idea.", "'T was @kim 's idea ."),
        ("‘Tis late, and 'twouldn't do.", "‘T is late , and 't would n't do ."),
        ("She patted the dog's head.", "She patted the dog 's head ."),
        ("Flight 93's crew left in the 1980's.", "Flight 93 's crew left in the 1980's ."),
        ("Kate'd have gone, and who'd know?", "Kate 'd have gone , and who 'd know ?"),
        ("Is't to-day's, ma'm? 'TIS.", "Is 't to-day 's , ma'm ? | 'T IS ."),
        ("He was wont to walk.", "He was wont to walk ."),
        ("Its quaint events", "Its quaint events"),
        ("its a pity that we cant go", "it s a pity that we ca nt go"),
        ("Save it as im.txt", "Save it as im.txt"),
        ("It rose 7 1/2 points.", "It rose 7 1/2 points ."),
        ("Film the G20 in 1080p or 3D.", "Film the G20 in 1080p or 3D ."),
        ("a well-known e-mail in notes.txt", "a well - known e-mail in notes.txt"),
        ("a well-\nknown pre- and\npost-war song", "a well - known pre - and post-war song"),
    ],
)
def test_words(english, text, expected):
    assert cut(english.model.tokeniser, text) == expected


@given(
    host=st.from_regex(r"[A-Za-z][a-z]{2,9}", fullmatch=True),
    clitic=st.sampled_from(["'s", "’s", "'ll", "'ve", "'re", "n't"]),
    before=st.sampled_from(["", "The ", "(", "so, a big-"]),
    after=st.sampled_from(["", ".", " head", "-eye", " Then", "?”"]),
)
def test_no_word_beside_a_clitic_keeps_it_on_its_host(english, host, clitic, before, after):
    start = len(before + host)
    found = english.tag_text(before + host + clitic + after)
    assert (start, start + len(clitic)) in [token[2:4] for sentence in found for token in sentence]


@pytest.mark.parametrize("pronoun", "I you He she it We they who that There THEY".split())
def test_d_is_split_from_a_pronoun_before_any_word(english, pronoun):
    for word in "like better rather never be have seen the so not . Go".split():
        assert cut(english.model.tokeniser, f"{pronoun}'d {word}").startswith(f"{pronoun} 'd ")


def test_contractions_outlast_saving_and_extending(english):
    tokeniser = BoundaryCounter(english.model.tokeniser).tokeniser()
    saved = stored.unpack(stored.pack(tokeniser, 1))
    assert cut(saved, "'Tis late, dont go") == "'T is late , do nt go"


def test_a_clitic_has_its_own_span_and_is_part_of_a_token(english):
    text = "I shouldn't've."
    assert [text[t.start : t.end] for t in english.tag_text(text)[0]] == [
        "I",
        "should",
        "n't",
        "'ve",
        ".",
    ]
    assert english.model.tokeniser.tokenise(text).joined.tolist() == [0, 0, 1, 1, 0]


def test_the_words_of_a_lexicon_are_kept_whole(english):
    lexicon = {"SARS-CoV-2": ["NNP"], "far-off": ["JJ"], "won't": ["MD"], "ad hoc": ["JJ"]}
    found = english.with_lexicon(lexicon).tag_text(
        "A far-off, ad hoc SARS-CoV-2 test won't far-out"
    )
    tags = {token.text: [token.tag] for token in found[0]}
    assert {word: tags[word] for word in lexicon} == lexicon
    assert "far-out" not in tags


def test_accuracy(english, real_data):
    scores = tagger.evaluate_raw(english, "ewt:dev")
    assert scores.word_f1 > 0.992
    assert scores.sentence_f1 > 0.89
