"""Adding tagged sentences to a model's counts. The model itself fills in the layers they lack."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tagger.corpora.dictionaries import Dictionaries, sources_of
from tagger.decode.columns import FREE
from tagger.errors import InputError, TaggerError
from tagger.formats.batch import Batch
from tagger.layers import BLANK, FEATS, LEMMA, TAG, TAGSETS
from tagger.model.settings import FINE_SETTINGS
from tagger.pipeline.annotator import Annotator
from tagger.pipeline.stages import Constraints
from tagger.runtime.progress import progress_bar
from tagger.storage.file import Model
from tagger.text.strings import Strings, distinct_rows
from tagger.training.layering import Counted
from tagger.training.supervised import Learner, has_sparse_features

# New sentences are mostly there to correct the model, so a few count for more. The default weight
# brings them up to this share of the old tokens, if it can.
NEW_SHARE, MOST_WEIGHT = 0.1, 4
TAGS_SHOWN = 50


def extend(
    model: Model,
    batches: Iterable[Batch],
    dictionary: Dictionaries | None,
    encoding: str | None,
    weight: float | None,
    tagset: str | None,
    new_tags: bool,
    progress: bool,
) -> Model:
    """A model of the old counts and these sentences. The arguments are `Tagger.extend`'s."""
    if weight is not None and not 1e-3 <= weight <= 1e3:
        raise TaggerError(f"the weight must be from 0.001 to 1,000, not {weight}")
    annotator, header = Annotator(model, tagset), model.header
    kept, about = list(batches), dict(header.about)
    tokens = sum(len(batch.words) for batch in kept)
    if not (tokens or sources_of(dictionary)):
        raise InputError("there are no tagged sentences to learn from")
    old_tokens = float(model.first.tables.words.state_counts[:-1].sum())
    weight = weight or min(max(round(NEW_SHARE * old_tokens / max(tokens, 1)), 1), MOST_WEIGHT)
    tagset = tagset or _tagset_of(
        annotator, [batch.given[TAG] for batch in kept if TAG in batch.given]
    )
    if not new_tags:
        _refuse_new_tags(annotator, kept, tagset)
    learner = Learner.resuming(model)
    learner.add_dictionaries(dictionary, encoding, progress)
    with progress_bar("Counting", " tokens", tokens, show=progress) as advance:
        for batch in kept:
            learner.add(_completed(annotator, batch, tagset), weight)
            advance(len(batch.words))
    about["tokens"] = about.get("tokens", 0) + tokens
    about["sentences"] = about.get("sentences", 0) + sum(len(batch.firsts) for batch in kept)
    fine = model.second.settings if header.second else FINE_SETTINGS
    return learner.model(model.first.settings, fine, about, progress)


def _tagset_of(annotator: Annotator, columns: list[Strings]) -> str:
    """Whichever of the model's tag sets has most of these tags."""
    names = [name for column in columns for name in column.tolist()]

    def known(tagset: str) -> int:
        return sum(map(set(annotator.stages.having(tagset).names[tagset]).__contains__, names))

    return max(annotator.model.header.tagsets, key=known)


def _refuse_new_tags(annotator: Annotator, batches: list[Batch], tagset: str) -> None:
    """New tags are often typos, or a sign that the sentences are for another model."""
    new, first = dict[str, None](), None
    for batch in batches:
        for given, column in batch.given.items():
            layer = tagset if given == TAG else given
            if layer in annotator.model.header.tagsets:
                known = {*annotator.stages.having(layer).names[layer], BLANK}
                for word, name in enumerate(column.tolist()):
                    if name not in known:
                        new[name], first = None, first or (batch, word)
    if first:
        more = f" and {len(new) - TAGS_SHOWN:,} more" * (len(new) > TAGS_SHOWN)
        raise first[0].error(
            first[1],
            f"the model has no tag {', '.join(map(repr, [*new][:TAGS_SHOWN]))}{more}. Check the "
            "spelling, and that it is the right model (-m). To add them, use --new-tags, or "
            "new_tags=True in Python",
        )


def _completed(annotator: Annotator, batch: Batch, tagset: str) -> Batch:
    """The batch with just the model's layers. It fills in those that are lacking, but lemmas."""
    named = {tagset if layer == TAG else layer: column for layer, column in batch.given.items()}
    given = {layer: named[layer] for layer in annotator.layers if layer in named}
    if not given.keys() & set(TAGSETS):
        has = " and ".join(annotator.model.header.tagsets)
        raise InputError(f"it has none of the model's tag sets ({has})", batch.block.source)
    if FEATS in given and given[FEATS].equal_to(BLANK).all() and not _is_sparse(annotator.model):
        del given[FEATS]
    lacking = [layer for layer in annotator.layers if layer not in (*given, LEMMA)]
    if lacking:
        found = annotator.annotate(batch, lacking, fixed=_constraints(annotator, given)).layers
        given |= {layer: found[layer].strings() for layer in lacking}
    return replace(batch, given=given)


def _is_sparse(model: Model) -> bool:
    return has_sparse_features(
        Counted(model.header.first + model.header.second, model.second.counts())
    )


def _constraints(annotator: Annotator, given: dict[str, Strings]) -> Constraints:
    """A word with a new tag is left free."""
    columns = {layer: given[layer] for layer in TAGSETS if layer in given}
    firsts, inverse = distinct_rows(list(columns.values()))
    rows = [
        {
            layer: [name]
            for layer, column in columns.items()
            if (name := column.item(word)) in annotator.stages.having(layer).names[layer]
        }
        for word in firsts.tolist()
    ]
    return Constraints(np.where(np.array([*map(bool, rows)])[inverse], inverse, FREE), rows)
