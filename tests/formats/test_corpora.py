"""Corpora as people have them."""

import gzip
import json

import pytest

from tagger import InputError, TaggerError, read_corpus
from tagger.corpora.reading import corpus_batches, raw_sentences
from tagger.formats.quoting import quoted
from tagger.storage.file import built_in
from tests.conftest import words_of

EXPECTED = [
    [("Our", "PRP$"), ("cats", "NNS"), ("ate", "VBD"), ("1/2", "CD"), (",", ","), ("#", "#"),
     (".", ".")],
    [("NA", "NNP"), ("likes", "VBZ"), ('"', "''"), ("thé", "FW"), ("!", ".")],
]  # fmt: skip
LEMMAS = 'our cat eat 1/2 , # . NA like " thé !'.split()


def laid_out(row, between="\n", before="", after="", quote=str):
    """`row` may use {word}, {tag}, {lemma}, and {s} and {n} for numbers of sentence and word."""
    lemmas = iter(LEMMAS)
    sentences = (
        before
        + "".join(
            row.format(word=quote(w), tag=quote(t), lemma=quote(next(lemmas)), s=s, n=n)
            for n, (w, t) in enumerate(sentence, 1)
        )
        + after
        for s, sentence in enumerate(EXPECTED, 1)
    )
    return between.join(sentences)


def in_csv(cell):
    return '"' + cell.replace('"', '""') + '"' if cell in ',"' else cell


NOTICE = "*x*x*x*x*x*x*x*x*\n*x*   Copyright (C) 1995 Someone   *x*\n*x*x*x*x*x*x*x*x*\n\n"
CLEAN = {
    "slash.slash": laid_out("{word}/{tag} "),
    "entities.slash": laid_out("{word}/{tag}/O/O "),
    "confidence.slash": laid_out("{word}/{tag}/0.987 ").replace("NNS/0.987", "NNS"),
    "lemmas.slash": laid_out("{word}/{tag}/{lemma} "),
    "lemmas_first.slash": laid_out("{word}/{lemma}/{tag} "),
    "underscore": laid_out("{word}_{tag} "),
    "confidence_underscore": laid_out("{word}_{tag}_1.000 "),
    "penn.pos": NOTICE + "=" * 38 + "\n\n"
    + laid_out("[ {word}/{tag} ]\n\n", after="=" * 38 + "\n"),
    "trees.mrg": NOTICE + laid_out("({tag} {word})\n", before="( (S (-NONE- *) ", after="))"),
    "ud.conllu": laid_out(
        "{n}\t{word}\t{lemma}\tX\t{tag}\t_\t_\t_\t_\t_\n{n}.1\ty\t_\tX\tNN\t_\t_\t_\t_\t_\n",
        before="# a comment\n1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n",
    ),
    "plain.tsv": laid_out("{word}\t{tag}\n"),
    "sheet.tsv": "Word\tPOS tag\t\n" + laid_out("{word} \t {tag}\t\t\n", "\t\t\n", quote=in_csv),
    "notes.tsv": "word\ttag\tnote\n" + laid_out('{word}\t{tag}\t"a\nb"\n', quote=in_csv),
    "titled.tsv": "My corpus\t\n# checked twice\n\ntag\tnote\ttoken\n"
    + laid_out("{tag}\t\t{word}\n"),
    "all_quoted.tsv": laid_out(
        "{word}\t{tag}\n", '""\t""\n', quote=lambda cell: quoted(cell + " ")
    ),
    "numbered.tsv": laid_out("{n}\t{word}\t{tag}\n", ""),
    "ids.tsv": "word\ttag\tsentence_id\n" + laid_out("{word}\t{tag}\t{s}\n", ""),
    "bare_ids.tsv": laid_out("{word}\t{tag}\t{s}\n", ""),
    "joined.tsv": laid_out("{word}\t{tag}\n", "", before="word\ttag\n"),
    "lemmas_first.tsv": laid_out("{word}\t{lemma}\t{tag}\t0.5\n"),
    "tnt.tt": "%% made by hand\n%%\n" + laid_out("{word}\t\t\t{tag}\n").replace("\t\t", "", 1),
    "treetagger.tt": "<text>\n" + laid_out("{word}\t{tag}\t{lemma}\n", "") + "</text>\n",
    "spaces": laid_out("{word} {tag}\n"),
    "numbered_spaces": laid_out("{n} {word} {lemma} {tag}\n"),
    "conll2003": "-DOCSTART- -X- -X- O\n\n" + laid_out("{word} {tag} I-NP O\n"),
    "commas.csv": "sentence_id,word,pos\n" + laid_out("{s},{word},{tag}\n", "", quote=in_csv),
    "bare.csv": laid_out("{word},{tag}\n", ",\n", quote=in_csv),
    "semicolons.csv": "Field notes\nPOS;Gloss;Form;Lemma\n"
    + laid_out('{tag};"a;\nb";{word};{lemma}\n', ";;;\n", quote=in_csv),
    "sparse.csv": "Sentence #,Word,POS,Tag\n"
    + "".join(
        f"{f'Sentence: {s}' * (n == 0)},{in_csv(word)},{in_csv(tag)},O\n"
        for s, sentence in enumerate(EXPECTED)
        for n, (word, tag) in enumerate(sentence)
    ),
    "cqp.vrt": '<text id="a">\n'
    + laid_out("{word}\t{tag}\t{lemma}\n<g/>\n", "", "<s>\n", "</s>\n").replace('"\t', "&quot;\t")
    + "</text>\n",
    "tei.xml": '<?xml version="1.0"?>\n<TEI><teiHeader>A title</teiHeader>\n'
    + laid_out('<w pos="{tag}">{word}</w> ', "\n", "<s>", "</s>")
    + "</TEI>\n",
    "no_sentences.xml": "<p>" + laid_out('<w pos="{tag}">{word}</w> ') + "</p>",
    "ours.jsonl": "".join(
        json.dumps({"tokens": [{"text": word, "tag": tag} for word, tag in sentence]}) + "\n"
        for sentence in EXPECTED
    ),
}  # fmt: skip
SAVED = [
    str.encode,
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: text.encode("utf-32"),
    lambda text: text.rstrip().encode(),
    lambda text: f"\n \n{text}\n\t\n\n".encode(),
    lambda text: gzip.compress(text.encode()),
]


@pytest.mark.parametrize("name", CLEAN)
def test_every_layout_however_it_is_saved_and_named(read, name):
    for save in SAVED:
        assert read(name.upper(), save(CLEAN[name])) == EXPECTED
        assert read("no_extension", save(CLEAN[name])) == EXPECTED


@pytest.mark.parametrize("name", CLEAN)
def test_block_ends_may_fall_anywhere(read, name, in_small_blocks):
    in_small_blocks(7)
    assert read(name, CLEAN[name].replace("\n", "\r\n")) == EXPECTED


@pytest.mark.parametrize(
    "name",
    "lemmas.slash lemmas_first.slash lemmas_first.tsv treetagger.tt semicolons.csv cqp.vrt".split(),
)
def test_lemmas_are_read(layers, name):
    assert layers(name, CLEAN[name])["lemma"] == LEMMAS


def test_lemmas_in_markup_and_unknown_ones(layers):
    bnc = '<s><w c5="NN2" hw="cat">cats </w><c c5="PUN">.</c></s>'
    assert layers("a.xml", bnc) == {
        "word": ["cats", "."],
        "tag": ["NN2", "PUN"],
        "lemma": ["cat", "_"],
    }
    assert layers("a.tt", "cats\tNNS\tcat\nblorf\tNN\t<unknown>\n")["lemma"] == ["cat", "_"]


def test_it_says_what_it_assumed(read, caplog):
    read("a.tt", CLEAN["treetagger.tt"])
    read("b.txt", CLEAN["conll2003"])
    read("c.tsv", CLEAN["plain.tsv"])
    first, second = caplog.messages
    assert "a.tt: it marks no sentences" in first
    assert second.endswith("the tag is taken from column 2; not read: column 3, 4")


@pytest.mark.parametrize(
    "name", ["slash.slash", "underscore", "plain.tsv", "trees.mrg", "ud.conllu"]
)
def test_a_tagged_corpus_given_as_raw_text_lends_its_words(saved, name):
    found = raw_sentences([saved("a.txt", CLEAN[name])], built_in().tokeniser)
    assert list(found) == words_of(EXPECTED)


ROW = "{}\t{}\t_\tX\t{}\t_\t_\t_\t_\t_\n".format


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"a/X\nb/X\n\xd5/X", r"a\.txt, line 3: byte 0xD5.*--encoding"),
        ("a.txt", "a/X\n".encode("utf-16-le"), "line 1: a NUL.*--encoding"),
        ("a.txt", "a/X\nJust words.", "line 2: 'Just' has no tag"),
        ("a.txt", "It is only text.\nSo is this one.\n", "line 1: 'It' has no tag"),
        ("a.txt", "a/X b/Y " * 200 + "\n" + "a/X/O " * 5, "line 2: .*more fields"),
        ("a.txt", "Give each word a tag\nand then stop\n", "line 1: 'Give' has no tag"),
        ("a.txt", "", "no tagged sentences"),
        ("a.txt", "x" * 100_001, "100,000 characters"),
        ("a.xlsx", "PK", "Save it as"),
        ("a.tsv", "a\tX\nb\n", "line 2: 'b' has no tag"),
        ("a.tsv", "a\tX\nb\t_\n", "line 2: 'b' has no tag"),
        ("a.tsv", "".join(f"N\tw{n}\n" for n in range(200)), "first column looks like tags"),
        ("a.tsv", "a\tX\n" * 400 + "7\tThis is one long review.\n", "line 401: .*running text"),
        ("a.tsv", laid_out("{tag}\t{word}\n"), "first column looks like tags"),
        ("a.tsv", "Woord\tSoort\n" + laid_out("{word}\t{tag}\n"), "heading of unknown names"),
        ("a.tsv", "watoto\tmtoto\tNOUN\n", "column 3 .*--columns"),
        ("a.tsv", laid_out("{word}\t{tag}\tX\n"), "column 3 .*--columns"),
        ("a.tsv", "tag\tsentence_id\nX\t1\n", "names no column of words"),
        ("a.tsv", 'a\tX\n"b\tc"\tY\n', "line 2: .* holds a tab"),
        ("a.csv", 'word,tag,note\na,X,"b\nc"\nd,,\n', "line 4: 'd' has no tag"),
        ("a.csv", 'word,tag\na,X\n"b,Y\n', "line 3: a cell opens with a quotation mark"),
        ("a.csv", "text,label\nI like it a lot.,good\n", "'text', 'label'.*--column"),
        ("a.jsonl", '{"tokens": ["a"]}', "line 1: each of the"),
        ("a.xml", '<s><w pos="X">a</w>\nb</s>', "line 2: 'b' is not in a <w>"),
        ("a.xml", '<s><w pos="X">a</w>\n<w>b</w></s>', "line 2: 'b' has no tag"),
        ("a.xml", "<p>Words.</p>", "no tagged words"),
        ("a.mrg", "((X a))\n((X b)\n", r"line 2: a \( that is never closed"),
        ("a.mrg", "((X a)))", r"a \) that closes nothing"),
        ("a.mrg", "((X a b))", "not in a leaf"),
        ("a.mrg", "(" * 10**6, "1,000 deep"),
        ("a.conllu", "1\ta\n", "line 1: .* fewer than"),
        ("a.conllu", ROW(1, "a", "X") * 2, "line 2: .* no blank line"),
        ("a.conllu", ROW("1-3", "a", "_") + ROW(1, "a", "X"), "line 1: the range '1-3'"),
        ("a.conllu", ROW(1, "a", "_").replace("X", "_"), "no tags"),
        ("a.tsv.gz", gzip.compress(b"a\tX\n")[:-6], "cut off or damaged"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_errors_name_the_place_and_cause(read, name, data, message):
    with pytest.raises(InputError, match=message):
        read(name, data)


def test_words_and_tags_may_hold_spaces(read):
    rows = [("xã hội chủ nghĩa mới", "proper noun"), *[(word, "proper noun") for word in "abcdef"]]
    assert read("a.tsv", "".join(f"{word}\t{tag}\n" for word, tag in rows)) == [rows]


def test_text_that_starts_as_bzip2_does(read):
    assert read("a.txt", "BZh9/NN") == [[("BZh9", "NN")]]


def test_conllu_columns(read):
    assert read("a.conllu", ROW(1, "12 000", "CD"), tagset="both") == [[("12 000", ("CD", "X"))]]
    assert read("a.conllu", ROW(1, "a", "_")) == [[("a", "X")]]
    with pytest.raises(InputError, match="XPOS column is blank"):
        read("a.conllu", ROW(1, "a", "_"), tagset="xpos")


def test_a_blank_column_is_never_learnt_as_a_tag(read, saved, tmp_path, caplog):
    with_xpos, without = ("".join(ROW(n, "a", tag) for n in range(1, 6)) + "\n" for tag in "N_")
    assert read("a.conllu", with_xpos + without) == [[("a", "X")] * 5] * 2
    assert "some words have no XPOS" in caplog.text
    with pytest.raises(InputError, match="line 7: 'a' has no tag"):
        read("a.conllu", with_xpos + without, tagset="xpos")
    saved("a.conllu", with_xpos), saved("b.conllu", without)
    assert read_corpus(tmp_path, tagset="upos") == [[("a", "X")] * 5] * 2
    with pytest.raises(InputError, match=r"b\.conllu: .*--tagset"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("misc", ["_", "Gloss=x|SpaceAfter=No"])
def test_conllu_tells_how_its_words_were_written(saved, misc):
    text = (
        "# text = Oui\n" + ROW(1, "Oui", "_") + "\n# text = Va\n" + ROW(1, "Va", "_")
        + "\n# newpar\n# text = Va au, là\n" + ROW(1, "Va", "_")
        + ROW("2-3", "au", "_").replace("_\n", f"{misc}\n")
        + "".join(ROW(n, word, "_") for n, word in enumerate(["à", "le", ",", "là"], 2))
    )  # fmt: skip
    (batch,) = corpus_batches(saved("a.conllu", text + "\n"), None)
    assert batch.surface.tolist() == ["Oui", "Va", "Va", "au", "au", ",", "là"]
    assert batch.joined.nonzero()[0].tolist() == [4]
    assert (~batch.spaced).nonzero()[0].tolist() == [3, 4]
    assert batch.paragraphs.tolist() == batch.firsts[[0, 2]].tolist()
    (bare,) = corpus_batches(saved("a.conllu", ROW(1, "a", "X")), None)
    assert bare.flags is None


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("a.tsv", "watoto\tmtoto\tNOUN\n", "word,lemma,tag"),
        ("a.csv", "x,NOUN,watoto\n", ["_", "tag", "word"]),
        ("a.txt", "watoto mtoto NOUN\n", "word,lemma,tag"),
        ("a.slash", "watoto/N/NOUN\n", "word,_,tag"),
    ],
)
def test_columns_may_be_named_by_an_option(read, name, text, columns):
    assert read(name, text, columns=columns) == [[("watoto", "NOUN")]]
    with pytest.raises(TaggerError, match="--columns must name the word"):
        read(name, text, columns="wrod,tag")


@pytest.mark.parametrize(
    "text",
    [
        "text\tpos_\ttag_\nCats\tNOUN\tNNS\n",
        "id\tform\tcpostag\tpostag\n1\tCats\tNOUN\tNNS\n",
        "1\tCats\tcat\tNOUN\tNNS\t_\t0\troot\n",
    ],
)
def test_coarse_and_fine_tags_are_both_read(read, text):
    assert read("a.tsv", text, tagset="both") == [[("Cats", ("NNS", "NOUN"))]]
