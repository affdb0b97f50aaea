"""The tables of an evaluation, for the terminal and the page alike."""

from statistics import stdev

from tagger.evaluation.figures import Evaluation
from tagger.evaluation.untokenised import RawEvaluation

Rows = list[list[str]]
TAG_HEADING = ["Tag", "Tokens", "Precision", "Recall", "F1"]
FEATURES_NOTE = "all of a word's universal ones"
CONFUSION_HEADING = ["Gold", "Given", "Tokens", "Example"]


def headline_rows(evaluation: Evaluation) -> Rows:
    low, high = evaluation.interval
    unknown, tokens, folds = (
        evaluation.unknown_tokens,
        evaluation.tokens,
        evaluation.fold_accuracies,
    )
    is_induced = evaluation.many_to_one is not None
    figures = [
        (
            "Many-to-one" if is_induced else "Accuracy",
            evaluation.accuracy,
            f"{tokens:,} tokens; 95% interval {low:.2%} to {high:.2%}",
        ),
        ("One-to-one", evaluation.one_to_one, ""),
        ("V-measure", evaluation.v_measure, ""),
        ("Known words", evaluation.known_accuracy, f"{tokens - unknown:,} tokens"),
        ("Unknown words", evaluation.unknown_accuracy if unknown else None, f"{unknown:,} tokens"),
        ("Whole sentences", evaluation.sentence_accuracy, f"{evaluation.sentences:,} sentences"),
        ("Baseline", evaluation.baseline_accuracy, "each word's most frequent tag"),
        ("Mean confidence", None if is_induced else evaluation.mean_confidence, ""),
        ("Features", evaluation.feats_accuracy, FEATURES_NOTE),
        ("Lemmas", evaluation.lemma_accuracy, ""),
    ]
    if folds:
        spread = f"standard deviation {stdev(folds):.2%}; {min(folds):.2%} to {max(folds):.2%}"
        figures.append((f"Mean of {len(folds)} folds", sum(folds) / len(folds), spread))
    return _rows(figures)


def raw_rows(evaluation: RawEvaluation) -> Rows:
    figures = [
        ("Token F1", evaluation.token_f1, "a multiword token counts as one"),
        ("Word F1", evaluation.word_f1, f"{evaluation.tokens:,} words"),
        ("Sentence F1", evaluation.sentence_f1, f"{evaluation.sentences:,} sentences"),
        (
            "Tag F1",
            evaluation.tag_f1,
            f"{evaluation.tagset.upper()}; right only if the word is too",
        ),
        ("Features F1", evaluation.feats_f1, FEATURES_NOTE),
        ("Lemma F1", evaluation.lemma_f1, ""),
    ]
    return _rows(figures)


def _rows(figures: list[tuple[str, float | None, str]]) -> Rows:
    return [[name, f"{share:.2%}", note] for name, share, note in figures if share is not None]


def tag_rows(evaluation: Evaluation) -> Rows:
    return [
        [tag, f"{tokens:,}", *(f"{share:.1%}" for share in shares)]
        for tag, (tokens, *shares) in evaluation.per_tag.items()
    ]


def tag_set_warning(evaluation: Evaluation) -> str | None:
    missing = evaluation.missing_tags
    if not missing:
        return None
    share = sum(missing.values()) / evaluation.tokens
    names = " ".join(list(missing)[:12]) + " ..." * (len(missing) > 12)
    advice = " Is this the right model, and the right --tagset?" * (share > 0.1)
    return (
        f"The gold and model tag sets differ: the model lacks {names}, "
        f"which {share:.2%} of the gold tokens have.{advice}"
    )
