"""A whole model in memory: just trained, or opened from a file a part at a time."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from typing import Any

from tagger.decode.decoder import Decoder
from tagger.layers import FEATS, LEMMA, TAGSETS, UPOS
from tagger.model.stage import Stage
from tagger.storage.packing import Members, archive, reading
lazy from tagger.lemmas.lemmatiser import Lemmatiser
lazy from tagger.tokenise.tokeniser import Tokeniser

FORMAT, VERSION = "hmm-tagger", 2
FIRST, SECOND, LEMMAS, TOKENISER = "first", "second", "lemmas", "cutting"
# The module of this package that packs and unpacks each part.
PARTS = {FIRST: "stages", SECOND: "stages", LEMMAS: "lemmas", TOKENISER: "tokeniser"}


@dataclass(frozen=True)
class Header:
    first: tuple[str, ...]  # The layers that the first stage decodes,
    second: tuple[str, ...]  # and those that a second adds, given the first's.
    has_lemmas: bool
    about: dict[str, Any]  # How it was made, from how much, and any credit. For people.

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

    def decoder(self, stage: str) -> Decoder:
        """For FIRST or SECOND. All who use the model share it, and so its recent guesses."""
        return self._decoders.setdefault(stage, Decoder(self._part(stage)))

    def replacing(self, parts: Mapping[str, Any], about: dict[str, Any]) -> Model:
        kept = {name: own for name, own in self._members.items() if name.split("/")[0] not in parts}
        return Model(replace(self.header, about=about), {**self._parts, **parts}, kept)

    def to_bytes(self, level: int = 3) -> bytes:
        """The same model always gives the same bytes. `level` is Zstandard's."""
        header = {"format": FORMAT, "version": VERSION} | asdict(self.header)
        members = {"header.json": json.dumps(header, indent=1).encode()}
        for part in PARTS:
            own = self._members_of(part)
            if not own and part in self._parts:
                own = _codec(part).pack(self._parts[part], level)
            members |= {f"{part}/{name}": data for name, data in own.items()}
        self._members = members
        return archive(members)

    def __reduce__(self) -> tuple[Any, ...]:
        from tagger.storage.file import BUILT_IN, built_in, unpickled

        if self.name == str(BUILT_IN):
            return built_in, ()
        return unpickled, (self.to_bytes(), self.name)

    def _part(self, part: str) -> Any:
        if part not in self._parts:
            with reading(self.name):
                unpacked = _codec(part).unpack(self._members_of(part))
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


def _codec(part: str) -> Any:
    return import_module(f"tagger.storage.{PARTS[part]}")
