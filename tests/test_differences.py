from scripts.differences import Word, differences


def words(text, *rows):
    """Each row is a word, its tag and its lemma. A word that begins with | begins a sentence."""
    found, start = [], 0
    for typed, tag, lemma in map(str.split, rows):
        word = typed.lstrip("|")
        start = text.index(word, start)
        found.append(Word(start, start + len(word), word, tag, lemma, word != typed))
        start += len(word)
    return found


def test_each_difference_is_found_once_in_its_own_layer():
    text = "I'd go. He hath run"
    old = words(
        text, "|I'd VBN i'd", "go VB go", ". . .", "He PRP he", "hath VBZ hall", "run NN run"
    )
    new = words(
        text,
        *("|I PRP I", "'d MD would", "go VB go", ". . ."),
        *("|He PRP he", "hath VBZ have", "run VBN run"),
    )
    assert [(*difference, place) for difference, place in differences(old, new)] == [
        ("tokens", "I'd", "I 'd", 0),
        ("sentence ends", ". A", ". | A", 8),
        ("lemmas", "hath/VBZ hall", "have", 11),
        ("tags", "run/NN", "VBN", 16),
    ]
    assert not [*differences(new, new)]
