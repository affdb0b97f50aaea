"""What the elements of HTML, TEI and JATS do to the text round them. Names are in lower case."""

from enum import IntEnum


class Gap(IntEnum):
    """What may stand between two stretches of text. Where several meet, the greatest counts."""

    NONE = 0
    BEFORE_DIGIT = 1  # As WORD, for the number of a note but not for the "th" of 19th.
    WORD = 2  # A space, if two words would otherwise be glued.
    SPACE = 3
    WRAP = 4  # A line end that matters only after a hyphen.
    LINE = 5
    JOIN = 6  # The word goes on, whatever white space there is.
    BLOCK = 7  # No sentence runs across it.


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SENTENCES = ("s", "sentence")
WORDS = _names("w pc c")
HTML_BLOCKS = _names(
    """address article aside blockquote body button caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html
    legend li main menu nav noscript ol optgroup option p pre section select summary table tbody td
    textarea tfoot th thead title tr ul"""
)
# These may interrupt a sentence, and are then read after its paragraph.
NOTES = _names("note fn footnote stage figure fig table-wrap")
# In TEI a title or an address may lie inside a sentence, so those are left to their setting.
XML_BLOCKS = (HTML_BLOCKS - _names("title address form button option menu") | NOTES) | _names(
    """ab back byline cell chapter closer dateline doc document epigraph file front heading item lg
    list list-item opener para paragraph post row s salute sec sentence signed sp speaker subtext
    text trailer u"""
)
VERSE = _names("l verse-line")
# These hold sentences, so other elements in them are inline, and their line ends are only spaces.
PROSE = _names("ab l p para paragraph s sentence head title article-title verse-line stage u td th")
# Styling may begin or end inside a word,
_STYLING = """b bdi big bold c code em emph font hi i ins italic mark monospace nobr rb roman rp rt
    ruby s sc small span strike strong styled-content sub tt u underline wbr"""
# and so may the marks of a TEI editor. In other XML, these names may mean anything.
EDITORIAL = _names(
    """abbr add am anchor app choice corr damage del ex expan g lem orig rdg rdggrp reg restore sic
    subst supplied surplus unclear"""
)
TEI_ROOTS = _names("tei tei.2 teicorpus")
_BETWEEN_WORDS = """a ext-link foreign forename fw geogname milestone orgname pc persname placename
    ptr q ref rolename rs said surname xref"""
GAPS = {
    **dict.fromkeys(_STYLING.split(), Gap.NONE),
    **dict.fromkeys(_BETWEEN_WORDS.split(), Gap.WORD),
    **dict.fromkeys("gap img input l space tok token verse-line w".split(), Gap.SPACE),
    **dict.fromkeys("br break cb lb pb".split(), Gap.WRAP),
    "sup": Gap.BEFORE_DIGIT,
}

# Left out, with all that is in them.
NOT_HTML_TEXT = _names("del iframe math noembed rp rt script style svg template")
NOT_XML_TEXT = _names(
    """alt-text alt-title del facsimile figdesc fw journal-meta math object-id processing-meta
    ref-list rp rt standoff surplus teiheader tex-math"""
)
NOT_TEXT_IN = {
    "choice": _names("sic orig abbr am"),
    "expan": _names("am"),
    **dict.fromkeys("gap graphic incident kinesic vocal".split(), _names("desc")),
}
ONLY_TEXT_IN = dict.fromkeys(["article-meta", "front-stub"], _names("title-group abstract"))
# Of these rivals, only the first is read. White space between them is no text.
RIVALS_IN = {
    "choice": _names("corr reg expan rdg seg supplied unclear"),
    "app": _names("lem rdg rdggrp"),
    "rdggrp": _names("lem rdg rdggrp"),
    "subst": _names(""),
}
