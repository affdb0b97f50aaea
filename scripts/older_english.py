"""The forms of Early Modern English, each with the modern word that stands for it and its lemma.

The teacher knows only modern English. So it tags older text in modern spelling, and each tag is
given to the word as it was written.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from scripts import wordnet


class Form(NamedTuple):
    modern: str
    lemma: str


def _forms(table: str) -> dict[str, Form]:
    """From form=modern=lemma. With no lemma, the form is the lemma."""
    rows = (row.split("=") for row in table.split())
    return {form: Form(modern, "".join(lemma) or form) for form, modern, *lemma in rows}


IRREGULAR = _forms(
    """thou=you thee=you=thou ye=you thy=your thine=yours=thy thyself=yourself 't=it=it ‘t=it=it
    'em=them=they whoso=whoever whosoever=whoever whomsoever=whomever whatsoever=whatever
    aught=anything naught=nothing nought=nothing th'=the=the yon=that
    hath=has=have hast=have=have hadst=had=have doth=does=do dost=do=do didst=did=do
    'rt=are=be 'st=have=have wast=were=be wert=were=be shalt=shall=shall 'lt=will=will
    canst=can=can couldst=could=could couldest=could=could wouldst=would=would
    wouldest=would=would 'dst=would=would shouldst=should=should shouldest=should=should
    mayst=may=may mayest=may=may oughtest=ought=ought mightst=might=might mightest=might=might
    saith=says=say quoth=said spake=spoke=speak begat=fathered=beget gat=got=get sware=swore=swear
    clave=clung=cleave drave=drove=drive durst=could=dare wist=knew=wit wot=know=wit
    builded=built=build digged=dug=dig holpen=helped=help ta'en=taken=take stopt=stopped=stop
    shew=show shews=shows=shew shewed=showed=shew shewn=shown=shew shewing=showing=shew
    methinks=seems methought=seemed=methinks brethren=brothers=brother kine=cows=cow
    unto=to betwixt=between 'twixt=between=betwixt 'tween=between=between 'gainst=against=against
    'mongst=among=amongst 'neath=beneath=beneath 'midst=amid=amidst ere=before o'er=over=over
    o'=of=of wi'=with=with e'er=ever=ever ne'er=never=never e'en=even=even oft=often
    wherefore=why whence=where whither=where hither=here thither=there thence=there verily=truly
    peradventure=perhaps anon=soon withal=too yea=yes nay=no lo=oh o=oh prithee=please
    sha=shall=shall d'=do=do y'=you=you lem=let=let gim=give=give 'til=until=until
    'cause=because=because 'bout=about=about 'n'=and=and ol'=old=old"""
)
# These are modern words too. They are verbs only near their subject.
AFTER_THOU = _forms("art=are=be wilt=will=will")
SUBJECTS = frozenset(["thou", "who", "which", "that"])
PAST_TENSES = _forms("bare=bore=bear brake=broke=break")
DETERMINERS = _forms("thine=your=thy mine=my=my")  # Before a noun that begins with a vowel or h.
ALL_IRREGULAR = IRREGULAR | AFTER_THOU | PAST_TENSES | DETERMINERS
_NO_NOUNS = frozenset("a also am an and are art as at he his i if in is it of on or us".split())
_BEFORE_NOUNS = frozenset("the a an his her their my thy your is was be are made of laid".split())
NEAR = 3  # Words, from a verb to its subject.


@cache
def verb_forms() -> dict[str, Form]:
    """The regular forms in *-eth*, *-est*, *-'d* and *-in'* of WordNet's verbs."""
    verbs, forms = wordnet.senses("VERB"), dict[str, Form]()
    # The verb with more senses comes later, and so wins: singeth is of sing, and not of singe.
    for lemma in sorted(filter(str.islower, verbs), key=lambda verb: (verbs[verb], verb)):
        third = {"be": "is", "have": "has", "do": "does", "go": "goes"}.get(lemma)
        for form in wordnet.with_ending(lemma, "eth"):
            forms[form] = Form(third or wordnet.with_s(lemma), lemma)
        for form in wordnet.with_ending(lemma, "est"):
            forms[form] = forms[f"{form[:-3]}'st"] = Form(lemma, lemma)
        for past in wordnet.with_ending(lemma, "ed"):
            for form in (f"{past[:-2]}'d", f"{past}st", f"{past[:-2]}'dst"):
                forms[form] = Form(past, lemma)
        for going in wordnet.with_ending(lemma, "ing"):
            forms[going[:-1]] = forms[f"{going[:-1]}'"] = Form(going, lemma)
        forms.setdefault(f"{lemma}'d", Form(wordnet.with_ending(lemma, "ed")[0], lemma))
    for past, lemma in [*wordnet.irregular_forms("VERB"), ("spake", "speak"), ("sware", "swear")]:
        if not past.endswith(("ing", "s", "en")):
            entry = IRREGULAR.get(past, Form(past, lemma))
            for form in (*wordnet.with_ending(past, "est"), f"{past}st"):
                forms.setdefault(form, entry)
            forms.setdefault(f"{past.removesuffix('e')}'st", entry)
    modern = {
        word.lower() for word_class in wordnet.WORD_CLASSES for word in wordnet.senses(word_class)
    }
    return {form: entry for form, entry in forms.items() if form not in modern and len(form) > 4}


def form_at(words: Sequence[str], place: int) -> Form | None:
    """That of a word in its sentence, whose words are in lower case; or None if it is modern."""
    word, near = words[place], words[max(place - NEAR, 0) : place + NEAR + 1]
    before, after = words[place - 1] if place else "", "".join(words[place + 1 : place + 2])
    if word in DETERMINERS and after[:1] in tuple("aeiouh") and after not in _NO_NOUNS:
        return DETERMINERS[word]
    if closed := IRREGULAR.get(word) or IRREGULAR.get(re.sub(r"\b'st$", "st", word)):
        return closed
    if word == "wont":
        return Form("apt" if after == "to" else "habit", word)
    if word in AFTER_THOU:
        is_verb = "thou" in near or before in SUBJECTS or word == "wilt"
        return AFTER_THOU[word] if is_verb and before not in _BEFORE_NOUNS else None
    if word in PAST_TENSES:
        return PAST_TENSES[word] if before not in _BEFORE_NOUNS and after.isalpha() else None
    if word in _superlatives() and not ("thou" in near and before not in _BEFORE_NOUNS):
        return None
    if word.endswith("'d") and len(word) > 4 and word not in verb_forms():
        return Form(f"{word[:-2]}ed", f"{word[:-2]}ed")  # An adjective, such as "unharm'd".
    return verb_forms().get(word)


def modernised(words: Sequence[str]) -> list[str]:
    plain = [word.lower().replace("’", "'") for word in words]
    forms = (form_at(plain, place) for place in range(len(words)))
    return [
        word if form is None else form.modern.title() if word.istitle() else form.modern
        for word, form in zip(words, forms, strict=True)
    ]


@cache
def _superlatives() -> set[str]:
    return {form for word in wordnet.senses("ADJ") for form in wordnet.with_ending(word, "est")}
