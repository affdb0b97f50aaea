"""XML and HTML in, and vertical text out."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.formats import plain, source
from tagger.formats.markup import prose as markup
from tagger.formats.opening import open_text
from tagger.formats.registry import ReadOptions, Writing
from tagger.formats.writer import open_writer
from tagger.pipeline.annotator import Annotator
from tagger.storage.file import built_in

TEI = """<?xml version="1.0"?>\r
<!DOCTYPE TEI SYSTEM "missing.dtd" [<!ENTITY who "Ann Lee">]>\r
<TEI><text><head n="1 &amp; é">Thé end</head><!-- Not text. -->\r
<p><persName>&who;</persName> likes <hi>c</hi>af&#233; &amp;\r
<pb n="2"/>\r
tea&nbsp;now. <![CDATA[&c < d]]></p><s>Stop. Go</s>\r
<row><name>Bob</name><city>Rome</city></row></text></TEI>"""
HTML = """<!DOCTYPE html><title>Thé end</title><style>p { color: red }</style>
<script>if (a < b) { go("<p>No</p>") }</script><!-- Not text. -->
<p class=x hidden @click="a&amp;b">Ann <s>Lee</s> likes <b>c</b>af&eacute; &amp;

tea&nbsp;now.<p>AT&T &copy2024<ul><li>Bob<br>Roe<li>Rome</ul></div>"""


def tag(cli, name, text, to="jsonl", encoding="utf-8", fails=False):
    Path(name).write_bytes(text.encode(encoding))
    return cli("tag", name, "--to", to, fails=fails)


def sentences(output):
    return [json.loads(line)["tokens"] for line in output.splitlines()]


def spelt(output):
    return ["".join(token["text"] for token in tokens) for tokens in sentences(output)]


@pytest.mark.parametrize("size", [source.BLOCK_BYTES, 150])
def test_xml(cli, in_small_blocks, size):
    in_small_blocks(size)
    output = tag(cli, "a.xml", TEI)
    assert "|".join(spelt(output)).replace(".|&", ".&") == (
        "Théend|AnnLeelikescafé&teanow.&c<d|Stop.Go|Bob|Rome"
    )
    written = [TEI[t["start"] : t["end"]] for tokens in sentences(output) for t in tokens]
    assert written[:9] == "Thé end &who; &who; likes c</hi>af&#233; &amp; tea now".split()
    assert written[-7:] == "< d Stop . Go Bob Rome".split()


@pytest.mark.parametrize("size", [source.BLOCK_BYTES, 3])
def test_html(cli, in_small_blocks, size):
    in_small_blocks(size)
    output = tag(cli, "a.html", HTML)
    assert spelt(output)[:3] == ["Théend", "AnnLeelikescafé&teanow.", "AT&T©2024"]
    assert [HTML[t["start"] : t["end"]] for tokens in sentences(output) for t in tokens] == (
        "Thé end Ann Lee likes c</b>af&eacute; &amp; tea now . AT&T &copy 2024 Bob Roe Rome".split()
    )


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?>'), ("a.htm", "<meta charset=latin1>")],
)
def test_a_declared_encoding(cli, name, start):
    assert spelt(tag(cli, name, start + "<p>Thé</p>", encoding="latin-1")) == ["Thé"]


def outline(vertical):
    """With each word's line cut down to the word."""
    return " ".join(line.split("\t")[0] for line in vertical.splitlines())


def test_vertical_text_carries_the_markup(cli):
    text = (
        '<doc n="a&quot;"><p><q>It ran. We sat.</q> He <hi>left. She</hi> &lt; <b>i</b>t.<pb/></p>'
        '<s n="1">Stop. Go</s></doc>'
    )
    output = tag(cli, "my a.xml", text, "vertical")
    assert outline(output) == (
        '<text id="my_a"> <doc n="a&quot;"> <p> <q> <s> It ran <g/> . </s> '
        "<s> We sat <g/> . </s> </q> "
        "<s> He <hi> left <g/> . </hi> </s> "
        "<s> <hi> She </hi> &lt; <b> it </b> <g/> . </s> <pb/> </p> "
        '<s n="1"> Stop <g/> . Go </s> </doc> </text>'
    )
    assert outline(tag(cli, "a.vrt", output, "vertical")) == outline(output)


def test_vertical_text_is_well_formed(cli):
    assert len(ElementTree.fromstring(tag(cli, "a.xml", TEI, "vertical")).findall(".//text")) == 1
    page = ElementTree.fromstring(tag(cli, "a.html", HTML, "vertical"))
    assert page.find("p").attrib == {"class": "x", "hidden": "", "_click": "a&b"}
    assert [len(page.findall(path)) for path in ("p", "ul/li", "p/s/del")] == [2, 2, 1]
    assert tag(cli, "a.txt", "", "vertical") == '<text id="a">\n</text>\n'


def test_vertical_text_of_bare_words(cli):
    output = tag(cli, "a.vrt", '<text id="x">\nIt\nran\n.\nGo\n</text>\n', "vertical")
    assert outline(output) == '<text id="x"> <s> It ran . </s> <s> Go </s> </text>'


def test_elements_that_are_never_closed_do_not_pile_up(cli):
    output = tag(cli, "a.vrt", '<s>\nGo\n<pb n="1">\non\n</s>\n' * 300, "vertical")
    assert len(ElementTree.fromstring(output).findall(".//s")) == 300
    assert output.count("<pb") < 300 * 10


ELEMENTS = st.recursive(
    st.sampled_from(["It ran. ", "We", " sat", "&lt;", "<pb/>", "\n\n"]),
    lambda inner: st.tuples(st.sampled_from("p s hi q w".split()), st.lists(inner, max_size=5)).map(
        lambda pair: f"<{pair[0]}>{''.join(pair[1])}</{pair[0]}>"
    ),
    max_leaves=25,
)


@given(ELEMENTS, st.sampled_from(["xml", "html"]), st.sampled_from([11, 10_000]))
def test_any_nesting_gives_well_formed_sentences_of_all_the_text(body, name, size):
    annotator, text = Annotator(built_in()), f"<div>{body}</div>"
    writer = open_writer(Writing("vertical"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "BLOCK_BYTES", size), patch.setattr(plain, "TAIL", 10)
        parts = open_text(
            source.Source(None, ReadOptions(name), text.encode()), annotator.tokeniser
        )
        output = writer.begin("a")
        output += b"".join(
            piece for part in parts for piece in writer.write(annotator.annotate(part()))
        )
    root = ElementTree.fromstring(output + writer.end())
    words = outline("".join(root.itertext())).split()
    assert "".join(words) == "".join("".join(ElementTree.fromstring(text).itertext()).split())
    loose = [
        element.text
        for element in root.iter()
        if element.tag != "s" and not _in_sentence(root, element)
    ]
    assert not "".join(filter(None, loose)).strip()


def _in_sentence(root, element):
    return any(element in sentence.iter() for sentence in root.iter("s"))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
CHAIN = "".join(f'<!ENTITY e{n + 1} "&e{n};">' for n in range(101))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", "<p>\n<b>Hi</p>", "line 2: not well-formed XML: mismatched tag"),
        ("a.xml", "<p>Hi", "not well-formed"),
        ("a.xml", "<p>\n&mine;</p>", "line 2: the entity &mine; is not declared"),
        ("a.xml", '<!DOCTYPE p [<!ENTITY x SYSTEM "b.txt">]><p>&x;</p>', "nothing outside"),
        ("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "{"ha " * 30}">{LAUGHS}]><p>&e9;</p>', "expand"),
        ("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "{"ha " * 30}">{LAUGHS}]><p n="&e9;"/>', "expand"),
        ("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "ha">{CHAIN}]><p/>', "more than 100 entities"),
        ("a.xml", "<b>" * 1001, "1,000 deep"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_errors(cli, name, text, message):
    Path("b.txt").write_text("Another file")
    assert message in tag(cli, name, text, fails=True)


def test_tags_with_no_text_do_not_pile_up(english, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 400), monkeypatch.setattr(markup, "MANY_TAGS", 50)
    monkeypatch.setattr("tagger.formats.source.OPENING", 400)
    data = f"<p>Hi {'<hi/>' * 2000}there</p>".encode()
    batches = [
        part()
        for part in open_text(
            source.Source(None, ReadOptions("xml"), data), english.annotator.tokeniser
        )
    ]
    sizes = [len(batch.markup()) for batch in batches]
    assert (sum(sizes), max(sizes) < 200) == (2002, True)
    assert [word for batch in batches for word in batch.words.tolist()] == ["Hi", "there"]


def read(cli, name, text, *options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    found = sentences(cli("tag", name, "--to", "jsonl", *options))
    return " | ".join(" ".join(token["text"] for token in tokens) for tokens in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<TEI><teiHeader><p>An edition</p></teiHeader><text>We sat</text></TEI>", "We sat"),
        ("<p>We <choice>\n<sic>st</sic>\n<corr>sat</corr></choice>.</p>", "We sat ."),
        (
            "<p>We <app><rdg>sat</rdg><rdg>lay</rdg></app> <del>up</del><add>down</add></p>",
            "We sat down",
        ),
        ("<p>We wal<supplied>k</supplied>ed</p>", "We walked"),
        (
            "<div><p>We<note><p>All five.</p></note> sat, too.</p>Then</div>",
            "We sat , too . | All five . | Then",
        ),
        (
            '<p>So beau\n<fw>12</fw><lb break="no"/> tiful a mix-\n  <lb/>ture</p>',
            "So beautiful a mixture",
        ),
        (
            "<lg><l>The moon was on</l>\n<l>The hill <stage>sighs</stage> then</l></lg>",
            "The moon was on The hill then | sighs",
        ),
        ("<item><forename>John</forename><surname>Smith</surname>'s</item>", "John Smith 's"),
        ("<div>\n<l>So I know</l>\n\n<l>The hill.</l></div>", "So I know The hill ."),
        ("<s><token>The</token><token>cat</token></s>", "The cat"),
        ("<p>Less salt<xref>12</xref> in H<sub>2</sub>O</p>", "Less salt 12 in H2O"),
        ("<film><script>We open on a field</script></film>", "We open on a field"),
        ("<html><script>go()</script><p>We sat</p></html>", "We sat"),
        (
            "<article><article-meta><volume>3</volume>"
            "<abstract>We show</abstract></article-meta></article>",
            "We show",
        ),
        (
            "<quiz><choice>Rome</choice><choice><a>Oslo</a> <a>Bern</a></choice></quiz>",
            "Rome | Oslo Bern",
        ),
        ('<text id="a">\n<s>\nDogs\tNNS\tdog\nbark\tVBP\tbark\n</s>\n</text>', "Dogs bark"),
    ],
)
def test_xml_as_a_person_reads_it(cli, text, expected):
    assert read(cli, "a.xml", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<a>Home</a><a>About</a>", "Home About"),
        ("Less salt<sup>12</sup> on the 19<sup>th</sup>", "Less salt 12 on the 19th"),
        ("In <ruby>Kyoto<rp>(<rt>kyoh</ruby> now<template><p>No</template>", "In Kyoto now"),
        ("<p>A mix-\r\n ture of\r\nThe two<iframe>No</iframe>", "A mixture of The two"),
        ("We sat<br><br>Then", "We sat | Then"),
        ("<p>Hi <a hre", "Hi"),
        ("<p>Hi\n<!-- Ho <p>Hum", "Hi"),
        ("<p>Hi<script>a<p>Hum", "Hi"),
        ("<font>" * 3000 + "Hi" + "<div>" * 3000 + "Ho", "Hi | Ho"),
    ],
    ids=lambda value: value[:20],
)
def test_html_as_a_browser_shows_it(cli, text, expected):
    assert read(cli, "a.html", text) == expected


def test_skip_and_only(cli, caplog):
    play = "<play><title>A</title><sp><speaker>Al</speaker><l>Go <stage>out</stage> now</l></sp>"
    play += "</play>"
    assert read(cli, "a.xml", play, "--skip", "speaker,stage") == "A | Go now"
    assert read(cli, "a.xml", play, "--only", "sp", "--skip", "speaker") == "Go now | out"
    assert read(cli, "a.xml", play, "--only", "title,stage") == "A | out"
    assert read(cli, "a.xml", "<p>We <del>sat</del></p>", "--only", "del,bdoy") == "sat"
    assert "no bdoy for --only" in caplog.text
    assert "for markup" in cli("tag", "--text", "Hi", "--skip", "a", fails=True)


@pytest.mark.parametrize(
    ("name", "data", "options", "expected"),
    [
        ("a.html", "<meta charset=latin1>café".encode(), ["--encoding", "utf-8"], "café"),
        ("a.html", "<!-- <meta charset=latin1> -->café".encode(), [], "café"),
        ("a.txt", "<meta charset=latin1> café".encode(), [], "café"),
        ("a.html", "<meta charset=iso-2022-kr>한".encode("iso-2022-kr"), [], "한"),
        ("a.html", b"<meta charset=latin1>\x81 caf\xe9", [], "café"),
        ("a.xml", '<?xml version="1.0" encoding="cp437"?><p>café</p>'.encode("cp437"), [], "café"),
    ],
)
def test_encodings(cli, name, data, options, expected):
    assert read(cli, name, data, *options).split()[-1] == expected


def test_vertical_text_meets_the_rules_of_cqpweb(cli):
    inner = "<text><persName Ref='a'>Al</persName></text>"
    tei = f"<TEI xmlns='x'><p>Go</p><text xml:id='t-1'>{inner}</text>Or</TEI>"
    inputs = {"Война.txt": "I don't.", "Мирок.txt": "Go", "a.xml": tei, "b.xml": tei}
    for name, text in inputs.items():
        Path(name).write_text(text, "utf-8")
    output = cli("tag", *inputs, "--to", "vertical")
    root = ElementTree.fromstring(f"<all>{output}</all>")
    texts = root.findall(".//text")
    assert len({text.get("id") for text in texts}) == len(texts) == 8
    assert all(re.fullmatch(r"\w+", text.get("id"), re.ASCII) for text in texts)
    assert sum(len(text.findall(".//s")) for text in texts) == len(root.findall(".//s")) == 8
    assert all(name.islower() for element in root.iter() for name in (element.tag, *element.attrib))
    assert "<s> I do <g/> n't <g/> . </s>" in outline(output)
