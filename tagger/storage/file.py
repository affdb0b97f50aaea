"""A whole model, and its file: a zip archive of JSON and arrays. See docs/model.md."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tagger import limits
from tagger.decode.decoder import Decoder
from tagger.errors import ModelError
from tagger.layers import FEATS, LEMMA, TAGSETS, UPOS
from tagger.model.dictionary import NO_DICTIONARY, StoredDictionary
from tagger.model.stage import Stage
from tagger.runtime.files import PathLike, write_bytes
from tagger.storage import stages
from tagger.storage.packing import Members, archive, members_of, reading
lazy from tagger.lemmas.lemmatiser import Lemmatiser
lazy from tagger.storage import dictionary, lemmas, tokeniser
lazy from tagger.tokenise.tokeniser import Tokeniser

FORMAT, VERSION = "hmm-tagger", 2
# The parts of a model, by the names of their folders in the archive.
PARTS = FIRST, SECOND, LEMMAS, TOKENISER, DICTIONARY = (
    "first",
    "second",
    "lemmas",
    "cutting",
    "dictionary",
)
BUILT_IN = Path(__file__).parents[1] / "data" / "english.model"


@dataclass(frozen=True)
class Header:
    first: tuple[str, ...]  # The layers that the first stage decodes,
    second: tuple[str, ...]  # and those that a second adds, given the first's.
    has_lemmas: bool
    about: dict[str, Any]  # How it was made, from how much, and any credit. For people.
    has_dictionary: bool = False

    def __post_init__(self) -> None:
        is_usual = self.first in (TAGSETS, TAGSETS[:1], TAGSETS[1:]) and self.second in (
            (),
            (FEATS,),
        )
        is_split = self.first == (UPOS,) and self.second in (TAGSETS[:1], (TAGSETS[0], FEATS))
        if not (is_usual or is_split):
            raise ValueError("its layers are wrong")

    @property
    def tagsets(self) -> tuple[str, ...]:
        return tuple(layer for layer in TAGSETS if layer in self.first + self.second)

    @property
    def layers(self) -> tuple[str, ...]:
        return self.tagsets + (FEATS,) * (FEATS in self.second) + (LEMMA,) * self.has_lemmas

    @property
    def is_induced(self) -> bool:
        """Its tags are numbered states, with no meaning outside it."""
        return "typical_words" in self.about


class Model:
    """`parts` are those that are ready. The others are unpacked from `members` when first used."""

    def __init__(
        self,
        header: Header,
        parts: Mapping[str, Any],
        members: Members | None = None,
        name: str = "the model",
    ) -> None:
        self.header, self.name = header, name
        self._parts, self._members = dict(parts), members or {}
        self._decoders: dict[str, Decoder] = {}

    @property
    def first(self) -> Stage:
        return self._part(FIRST)  # type: ignore[no-any-return]

    @property
    def second(self) -> Stage:
        return self._part(SECOND)  # type: ignore[no-any-return]

    @property
    def lemmatiser(self) -> Lemmatiser:
        return self._part(LEMMAS)  # type: ignore[no-any-return]

    @property
    def tokeniser(self) -> Tokeniser:
        return self._part(TOKENISER)  # type: ignore[no-any-return]

    @property
    def dictionary(self) -> StoredDictionary | None:
        return self._part(DICTIONARY) if self.header.has_dictionary else None

    def decoder(self, stage: str) -> Decoder:
        """For FIRST or SECOND. All who use the model share it, and so its recent guesses."""
        return self._decoders.setdefault(stage, Decoder(self._part(stage)))

    def replacing(self, parts: Mapping[str, Any], about: dict[str, Any]) -> Model:
        kept = {
            name: data for name, data in self._members.items() if name.split("/")[0] not in parts
        }
        return Model(replace(self.header, about=about), {**self._parts, **parts}, kept)

    def to_bytes(self, level: int = 3) -> bytes:
        """The same model always gives the same bytes. `level` is Zstandard's."""
        header = {"format": FORMAT, "version": VERSION} | asdict(self.header)
        members = {"header.json": json.dumps(header, indent=1).encode()}
        for part in PARTS:
            packed = self._members_of(part)
            if not packed and part in self._parts:
                packed = _codec(part).pack(self._parts[part], level)
            members |= {f"{part}/{name}": data for name, data in packed.items()}
        self._members = members
        return archive(members)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.name == str(BUILT_IN):
            return built_in, ()
        return _unpickled, (self.to_bytes(), self.name)

    def _part(self, part: str) -> Any:
        if part not in self._parts:
            shared = []
            if part != DICTIONARY:
                shared = [self.dictionary.tables if self.dictionary else NO_DICTIONARY]
            with reading(self.name):
                unpacked = _codec(part).unpack(self._members_of(part), *shared)
                if part in (FIRST, SECOND):
                    self._check_layers(part, unpacked)
            self._parts.setdefault(part, unpacked)  # Another thread may have been quicker.
        return self._parts[part]

    def _check_layers(self, part: str, stage: Stage) -> None:
        given, added = (
            ((), self.header.first) if part == FIRST else (self.header.first, self.header.second)
        )
        fits = (stage.given, len(stage.tags[0])) == (len(given), len(given + added))
        if not fits or (part == SECOND and set(stage.coarse_tags) != set(self.first.tags)):
            raise ValueError("its tags do not fit its layers")

    def _members_of(self, part: str) -> Members:
        prefix, members = f"{part}/", self._members
        return {name[len(prefix) :]: members[name] for name in members if name.startswith(prefix)}


def open_model(path: PathLike) -> Model:
    with open(path, "rb", buffering=0) as stream:
        opening = stream.read(4)
        if opening != b"PK\x03\x04":
            raise ModelError(f"{path}: not a tagger model; make one with `tagger train`")
        if Path(path).stat().st_size > limits.MODEL_BYTES:
            raise ModelError(f"{path}: larger than the limit of {limits.MODEL_BYTES:,} bytes")
        if stream.seekable():  # Reading the opening again saves a copy of all the rest.
            stream.seek(0)
            opening = b""
        return from_bytes(opening + stream.read(), str(path))


def save_model(model: Model, path: PathLike, level: int = 3) -> None:
    write_bytes(path, model.to_bytes(level))


@cache
def built_in() -> Model:
    return open_model(BUILT_IN)


def from_bytes(data: bytes, name: str) -> Model:
    with reading(name):
        members = members_of(data)
        del data  # Unpacking reuses its memory, which is quicker than asking the system for more.
        fields = json.loads(members["header.json"])
        if fields["format"] != FORMAT:
            raise ValueError("it is some other archive")
        if fields["version"] == 1:
            return _from_format_1(fields, members, name)
        if fields["version"] != VERSION:
            raise ModelError(
                f"its format is version {fields['version']}, and this release reads up to "
                f"{VERSION}. Upgrade tagger"
            )
        layers = tuple(fields["first"]), tuple(fields["second"])
        header = Header(
            *layers,
            bool(fields["has_lemmas"]),
            dict(fields["about"]),
            bool(fields.get("has_dictionary")),
        )
    model = Model(header, {}, members, name)
    model.decoder(FIRST)  # Every use needs it, so a fault in it is reported now.
    return model


@lru_cache(maxsize=1)  # A process pool sends the model again with every task.
def _unpickled(data: bytes, name: str) -> Model:
    return from_bytes(data, name)


def _from_format_1(fields: dict[str, Any], members: Members, name: str) -> Model:
    """Format 1 has one HMM, and the conventions of a tokeniser made of rules."""
    header = Header(tuple(fields["tagsets"]), (), False, dict(fields["about"]))
    stage = stages.from_format_1(fields, members)
    if len(stage.tags[0]) != len(header.first):
        raise ValueError("its tags do not fit its layers")
    parts = {FIRST: stage, TOKENISER: tokeniser.from_format_1(stage.counts())}
    return Model(header, parts, name=name)


def _codec(part: str) -> Any:
    """The module that packs and unpacks a part. It is imported only if the part is used."""
    if part == LEMMAS:
        return lemmas
    if part == DICTIONARY:
        return dictionary
    return tokeniser if part == TOKENISER else stages
