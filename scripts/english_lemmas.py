"""Evidence for English lemmas beyond EWT: a dictionary, irregular forms and older English.

A row that is added with no count gives one word its lemma, and yields to what EWT shows.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from scripts import older_english, wordnet
from scripts.english_auxiliaries import auxiliary_weights
from scripts.english_dictionary import UNINFLECTED, Dictionary
from tagger.corpora.reading import TaggedSentence
from tagger.lemmas.counts import TYPO, LemmaCounter, LemmaTag
from tagger.lemmas.edits import Edit, edit_between
from tagger.lemmas.lemmatiser import Lemmatiser
from tagger.lemmas.tables import HABITUAL_TYPO, tag_keys
from tagger.model.states import Tag
from tagger.text.normalising import standard_characters
from tagger.text.word_types import intern_sentences

COMMON_WORD = 50  # Uses in the open text. A spelling that is this common is a word.
PLURAL_ONLY = ("NOUN", "NNS Number=Ptan")
CORRECTIONS = 2  # Rounds. New rows move the weights a little, which makes a few new errors.


def add_evidence(counter: LemmaCounter, labelled: Sequence[TaggedSentence]) -> None:
    """`labelled` is the open text, with (XPOS, UPOS) tags."""
    dictionary, pairs = Dictionary(labelled), Counter(chain.from_iterable(labelled))
    counter.listed = {word_class: sorted(words) for word_class, words in dictionary.words.items()}
    counter.auxiliaries = auxiliary_weights(labelled)
    _forget_slips(counter, dictionary, pairs)
    _discount_plural_only(counter)
    _add_older_forms(counter, pairs)
    for word_class in wordnet.WORD_CLASSES:
        for form, lemma in wordnet.irregular_forms(word_class):
            _add(counter, form, word_class, lemma)
    _add_function_words(counter)
    _add_adjectives_of_names(counter, dictionary, pairs)
    _add_plural_names(counter, dictionary, pairs)
    for _ in range(CORRECTIONS):
        _correct_regular_forms(counter, dictionary)
    _add_uninflected(counter, dictionary)


def _add(counter: LemmaCounter, word: str, word_class: str, lemma: str) -> None:
    counter.rows[word, (word_class, ""), edit_between(word, lemma)] += 0


def _usual_tags(counter: LemmaCounter) -> dict[tuple[str, str], LemmaTag]:
    """For each word class with a Penn tag, the whole tag with its commonest features."""
    uses = Counter[LemmaTag]()
    for (_, tag, _), times in counter.rows.items():
        uses[tag] += times
    return {(tag[0], tag[1].partition(" ")[0]): tag for tag, _ in reversed(uses.most_common())}


def _forget_slips(
    counter: LemmaCounter, dictionary: Dictionary, pairs: Counter[tuple[str, Tag]]
) -> None:
    """Drop what one writer meant, where few others will: *lose* for *loose*, or a name for *J*."""
    in_class = {
        name: dictionary.words[name] | {form for form, _ in dictionary.regular_forms(name)}
        for name in wordnet.WORD_CLASSES
    }
    real = {word for (word, _), times in pairs.items() if times >= COMMON_WORD}
    real.update(*in_class.values())
    for row in list(counter.rows):
        word, (word_class, details), edit = row
        is_typo, is_initial = TYPO in details, len(word) == 1 and word_class in ("NOUN", "PROPN")
        is_misread = is_typo and word.lower() in in_class.get(word_class, ())
        if any(edit[1:]) and (is_initial or is_misread):
            del counter.rows[row]
        elif is_typo and word.lower() not in real:  # If it comes again, it is the same typo.
            counter.rows[row] = max(counter.rows[row], HABITUAL_TYPO)


def _discount_plural_only(counter: LemmaCounter) -> None:
    """That "confines" has no singular is no evidence that a word like it, "fines", has none."""
    for word, tag, edit in counter.rows:
        if tag == PLURAL_ONLY:
            counter.rows[word, tag, edit] = 0


def _add_older_forms(counter: LemmaCounter, pairs: Counter[tuple[str, Tag]]) -> None:
    """Regular verbs are counted, so that their endings are learnt as edits."""
    classes, tags = defaultdict[str, set[str]](set), _usual_tags(counter)
    for word, (word_class, details), _ in counter.rows:
        if TYPO not in details:
            classes[word].add(word_class)
    verbs = older_english.verb_forms()
    for (typed, (xpos, upos)), times in pairs.items():
        word = standard_characters(typed).lower()
        if upos == "VERB" and word in verbs and word not in older_english.IRREGULAR:
            counter.rows[word, tags[upos, xpos], edit_between(word, verbs[word].lemma)] += times
    for word, form in older_english.ALL_IRREGULAR.items():
        for word_class in sorted(classes[form.modern] or ["VERB"]):
            for spelling in (word, re.sub(r"(?<=[dny])st$", "'st", word)):
                _add(counter, spelling, word_class, form.lemma)


def _add_function_words(counter: LemmaCounter) -> None:
    """One such as "vs" keeps its s even where it is mistaken for a plural."""
    nouns = {word for word, tag, _ in counter.rows if tag[0] == "NOUN"}
    for word, (word_class, details), _ in list(counter.rows):
        is_function_word = word_class in ("ADP", "SCONJ", "PRON", "DET") and TYPO not in details
        if is_function_word and re.fullmatch("[a-z]+s", word) and word not in nouns:
            _add(counter, word, "NOUN", word)


def _add_adjectives_of_names(
    counter: LemmaCounter, dictionary: Dictionary, pairs: Counter[tuple[str, Tag]]
) -> None:
    """EWT tags the "Superior" of "Superior Court" NNP and ADJ, and leaves it its capital."""
    in_name = _usual_tags(counter)["ADJ", "NNP"]
    for word, tag in pairs:
        if tag == ("NNP", "ADJ") and word.istitle() and word.lower() in dictionary.words["ADJ"]:
            counter.rows[word, in_name, Edit()] += 0


def _add_plural_names(
    counter: LemmaCounter, dictionary: Dictionary, pairs: Counter[tuple[str, Tag]]
) -> None:
    """The "Campbells" are each a *Campbell*. WordNet has the names that keep their s: *Alps*."""
    seen = {word for word, tag, _ in counter.rows if tag[0] == "PROPN"}
    tags = [("PROPN", tag) for tag in ("NNP Number=Sing", "NNPS Number=Plur", "NNPS Number=Ptan")]
    singulars = {f"{name.lower()}s": name for name in sorted(dictionary.words["PROPN"])}
    singulars |= {form: lemma for (form, _), lemma in dictionary.regular_forms("NOUN").items()}
    singulars |= dict(wordnet.irregular_forms("NOUN"))
    for (word, tag), times in pairs.items():
        is_new = word.istitle() and word not in seen and word not in wordnet.senses("NOUN")
        is_acronym = pairs[word.upper(), ("NNP", "PROPN")] > times
        if tag == ("NNPS", "PROPN") and is_new and not is_acronym and word.lower() in singulars:
            edit = edit_between(word, singulars[word.lower()].title())
            for tag in tags:  # As a singular it keeps its s, as in Beverly Hills.
                counter.rows[word, tag, edit if tag[1].startswith("NNPS") else Edit()] += 0


def _correct_regular_forms(counter: LemmaCounter, dictionary: Dictionary) -> None:
    """Add a row for each regular form that the weights get wrong, as "tramped" might be *tram*.

    One that is right by little would not stay so, and "waded" is only a silent e from *wad*.
    """
    lemmatiser, tags = Lemmatiser(counter.counts()), _usual_tags(counter)
    seen = {(word, tag[0], tag[1].partition(" ")[0]) for word, tag, _ in counter.rows}
    for word_class in ("NOUN", "VERB", "ADJ"):
        wanted, words = dictionary.regular_forms(word_class), dictionary.words[word_class]
        keys = tag_keys([tags[word_class, xpos] for _, xpos in wanted])
        forms = intern_sentences([[form] for form, _ in wanted])
        found = lemmatiser.lemmas(forms, np.arange(len(keys)), keys).tolist()
        for ((form, xpos), lemma), given in zip(wanted.items(), found, strict=True):
            is_seen = any((form, word_class, name) in seen for name in (xpos, ""))
            rival = lemma[:-1] if lemma.endswith("e") else f"{lemma}e"
            is_close = word_class == "VERB" and rival in words and not form.startswith(f"{lemma}s")
            if (given != lemma or (is_close and form != lemma)) and not is_seen:
                counter.rows[form, tags[word_class, xpos], edit_between(form, lemma)] += 0


def _add_uninflected(counter: LemmaCounter, dictionary: Dictionary) -> None:
    """Keep a word of the dictionary as it is, where a row would otherwise change it.

    "Saw" is a past tense, but where it is not tagged so it is another verb. And "disposable" has
    no capital, though EWT has it only in a name.
    """
    changed, capitalised = set(), set()
    for word, tag, edit in counter.rows:
        if any(edit[1:]):
            changed.add((word.lower(), tag[0]))
        elif not word.islower():
            capitalised.add((word.lower(), tag[0]))
    for tag in sorted({tag for _, tag, _ in counter.rows if TYPO not in tag[1]}):
        word_class, uses = tag[0], dictionary.uses[tag[0]]
        if word_class == "PROPN" or UNINFLECTED.get(tag[1].partition(" ")[0]) != word_class:
            continue
        for word in dictionary.words[word_class]:
            key = word.lower(), word_class
            is_lower = word.islower() and uses[word] > uses[word.title()] + uses[word.upper()]
            if key in changed or (is_lower and key in capitalised):
                counter.rows[word, tag, Edit()] += 0
