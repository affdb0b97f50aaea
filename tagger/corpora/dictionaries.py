"""Dictionaries for training: a user's file or mapping, or a ready-made one from simplemma."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from itertools import batched, repeat
from pathlib import Path
from typing import NamedTuple

lazy import simplemma
lazy from simplemma.strategies import DefaultDictionaryFactory

from tagger import limits
from tagger.corpora import languages, ud
from tagger.errors import InputError, TaggerError
from tagger.formats.dictionary import read_columns
from tagger.runtime.files import PathLike

# simplemma's code for each language, as the names of UD's treebanks spell it.
CODES = dict(
    pair.split(":")
    for pair in """Albanian:sq Ancient_Greek:grc Arabic:ar Armenian:hy Asturian:ast Bosnian:hbs
    Bulgarian:bg Catalan:ca Croatian:hbs Czech:cs Danish:da Dutch:nl English:en Esperanto:eo
    Estonian:et Finnish:fi French:fr Galician:gl Georgian:ka German:de Greek:el Hebrew:he Hindi:hi
    Hungarian:hu Icelandic:is Indonesian:id Irish:ga Italian:it Latin:la Latvian:lv Lithuanian:lt
    Luxembourgish:lb Macedonian:mk Malay:ms Malayalam:ml Manx:gv Middle_English:enm North_Sami:se
    Norwegian:nb Nynorsk:nn Persian:fa Polish:pl Portuguese:pt Romanian:ro Russian:ru
    Scottish_Gaelic:gd Serbian:hbs Slovak:sk Slovenian:sl Spanish:es Swahili:sw Swedish:sv
    Tagalog:tl Turkish:tr Ukrainian:uk Welsh:cy""".split()
)
# simplemma names the sources of all its data together, and singles out only a few languages.
CREDIT = (
    "Adrien Barbaresi's simplemma, from Michal Měchura's lemmatization lists, Wiktionary (Kaikki), "
    "FreeLing, spaCy's lookups, UniMorph, Eleni Metheniti's Wikinflection and UD's treebanks"
)
SHORT_CREDIT = "Adrien Barbaresi and others"
MORE_CREDIT = {
    "pl": "PoliMorf and SGJP, by Marcin Woliński, Zygmunt Saloni, Marcin Miłkowski and others",
    "tr": "O. Bilgin's Zargan resources",
}
LICENCE = "ODbL, CC BY-SA 4.0, CC BY 4.0 and FreeLing's, by source"
MORE_LICENCE = {"pl": "BSD 2-Clause", "grc": "CC BY-NC-SA", "la": "CC BY-NC-SA"}
LICENCE_TEXTS = "https://github.com/adbar/simplemma/tree/main/licenses"
_LIKE_A_CODE = re.compile(r"[A-Za-z_-]*")

type DictionarySource = PathLike | Mapping[str, str]
type Dictionaries = DictionarySource | Sequence[DictionarySource]


class Entries(NamedTuple):
    """Columns of equal length. A form may have several rows."""

    forms: list[str]
    lemmas: list[str]  # "" where none is given.
    labels: list[str]  # "" where none is given. Several are joined by tabs.
    about: dict[str, str]  # Its "source"; and for a ready-made one, its "credit" and "licence".


def sources_of(dictionaries: Dictionaries | None) -> Sequence[DictionarySource]:
    if dictionaries is None:
        return ()
    if isinstance(dictionaries, str | os.PathLike | Mapping):
        return [dictionaries]
    return dictionaries


def read_dictionary(source: DictionarySource, encoding: str | None = None) -> Entries:
    """`source` is a language as --lang takes it, or one of simplemma's codes; a file, in this
    `encoding`; or a mapping of form to lemma. A `Path` is always a file."""
    if isinstance(source, Mapping):
        return _from_mapping(source)
    if isinstance(source, str) and (code := _code(source)):
        if Path(source).is_file():  # UniMorph's files are named for their languages.
            note = f"{source}: the ready-made dictionary is used. For the file, say ./{source}"
            logging.getLogger("tagger").warning(note)
        return _ready_made(code)
    path, is_folder = Path(source), os.path.isdir(source)
    if is_folder or not os.path.exists(source):
        cause = "a folder, not a dictionary file" if is_folder else "there is no such file"
        if isinstance(source, str) and _LIKE_A_CODE.fullmatch(source):
            cause += f", and no ready-made dictionary has that code. {_on_offer()}"
        raise InputError(cause, os.fspath(source))
    return Entries(*read_columns(path, encoding), {"source": path.name})


def ready_made_for(treebank: str) -> str | None:
    """simplemma's code for the language of any UD treebank, if it has that language."""
    language, _, name = treebank.removeprefix("UD_").partition("-")
    return CODES.get("Nynorsk" if name.startswith("Nynorsk") else language)


def licence_of(code: str) -> str:
    """That of a ready-made dictionary."""
    return ", ".join(filter(None, [MORE_LICENCE.get(code), LICENCE]))


def described(code: str) -> str:
    """A ready-made dictionary's credit and licence, in short. A model has them in full."""
    return ud.credited(f"simplemma's dictionary ({code})", SHORT_CREDIT, licence_of(code))


def _code(name: str) -> str | None:
    """None if `name` is no language's."""
    language = languages.find(name)
    if language or ud.NAME.fullmatch(name):
        if code := ready_made_for(language.treebank if language else name):
            return code
        raise TaggerError(
            f"there is no ready-made dictionary for {language.name if language else name}; "
            f"give a file of forms instead. {_on_offer()}"
        )
    plain = name.strip().lower()
    return plain if plain in CODES.values() else CODES.get(plain.title().replace(" ", "_"))


def _on_offer() -> str:
    return f"The ready-made ones are {' '.join(sorted(set(CODES.values())))}"


def _ready_made(code: str) -> Entries:
    dictionary = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
    packed, lemmas, shared = list[str](), list[str](), dict[str, str]()
    # Until simplemma's copy is freed, the forms wait in long strings, which take far less room.
    for batch in batched(dictionary, 10_000, strict=False):
        packed.append("\0".join(batch))
        found = [*map(dictionary.get, batch, repeat(""), strict=False)]
        lemmas += map(shared.setdefault, found, found, strict=True)
    del dictionary
    forms = [form for text in packed for form in text.split("\0")]
    about = {
        "source": f"simplemma {simplemma.__version__}, {code}",
        "credit": "; and ".join(filter(None, [CREDIT, MORE_CREDIT.get(code)])),
        "licence": f"{licence_of(code)}; {LICENCE_TEXTS}",
    }
    return Entries(forms, lemmas, [""] * len(forms), about)


def _from_mapping(mapping: Mapping[str, str]) -> Entries:
    if not 0 < len(mapping) <= limits.DICTIONARY_ROWS:
        raise InputError(f"a dictionary must have from 1 to {limits.DICTIONARY_ROWS:,} forms")
    forms, lemmas = [*mapping], ["" if lemma is None else lemma for lemma in mapping.values()]
    for form, lemma in zip(forms, lemmas, strict=True):
        is_text = isinstance(form, str) and isinstance(lemma, str) and "\0" not in form + lemma
        if not (is_text and form and max(len(form), len(lemma)) <= limits.FORM_CHARACTERS):
            raise InputError(
                f"a dictionary maps each form to its lemma, as strings of at most "
                f"{limits.FORM_CHARACTERS:,} characters; not {form!r:.60} to {lemma!r:.60}"
            )
    return Entries(forms, lemmas, [""] * len(forms), {"source": "a mapping"})
