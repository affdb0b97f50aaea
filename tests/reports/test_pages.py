import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from tagger import HMM
from tests.conftest import CORPORA

HOSTILE = '"><script>alert(1)</script>'


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(page)
    assert not [
        attributes
        for name, attributes in found
        if name == "script" or {"src", "href"} & attributes.keys()
    ]
    return [name for name, _ in found]


def test_explain(cli):
    table = cli("explain", "Time flies like an arrow", "--best", 3, "--html", "a.html")
    assert table.splitlines()[0].split() == ["#1", "#2", "#3", "Posteriors"]
    page = Path("a.html").read_text("utf-8")
    assert "circle" in elements(page)
    assert all(
        text in page for text in ("VBZ: verb, present", "transition 0.", "emission of “arrow”")
    )


def test_a_long_trellis_is_no_wider_than_a_page(english):
    words = "the old man the boats and ".split() * 12
    picture = ElementTree.fromstring(english.explain(words).svg())
    assert float(picture.get("width")) < 1080
    assert [node.text for node in picture.iter() if node.get("font-weight")] == words


def test_users_text_stays_text(english):
    hmm = HMM.random([HOSTILE, "b"], [HOSTILE])
    for trellis in (english.explain([HOSTILE, "\x1b[2J"]), hmm.explain([HOSTILE, None])):
        assert "svg" in elements(trellis.html() + trellis._repr_html_())
        assert "\x1b" not in repr(trellis)
        assert "<script>" in "".join(ElementTree.fromstring(trellis.svg()).itertext())


def test_evaluation_page(cli):
    Path("a.tsv").write_text(
        (CORPORA / "sample.slash").read_text().replace("/", "\t").replace(" ", "\n")
        + f"{HOSTILE}\t{HOSTILE}\n"
    )
    figures = json.loads(cli("evaluate", "a.tsv", "--json", "--html", "a.html"))
    assert figures["missing_tags"] == {HOSTILE: 1}
    page = Path("a.html").read_text("utf-8")
    assert elements(page).count("svg") == 2
    assert "tag sets differ" in page
