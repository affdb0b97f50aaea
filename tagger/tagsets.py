"""What the Penn and Universal Dependencies tags mean, and how Penn's map to NLTK's twelve."""


def _table(text: str) -> dict[str, str]:
    return dict(item.strip().split(" ", 1) for item in text.split("|"))


PENN = _table(
    """CC coordinating conjunction | CD number | DT determiner | EX existential there
    | FW foreign word | IN preposition or subordinating conjunction | JJ adjective
    | JJR comparative adjective | JJS superlative adjective | LS list marker | MD modal verb
    | NN singular or mass noun | NNS plural noun | NNP singular proper noun
    | NNPS plural proper noun | PDT predeterminer | POS possessive ending | PRP personal pronoun
    | PRP$ possessive pronoun | RB adverb | RBR comparative adverb | RBS superlative adverb
    | RP particle | SYM symbol | TO to | UH interjection | VB verb, base form | VBD verb, past tense
    | VBG verb, gerund or present participle | VBN verb, past participle
    | VBP verb, present, not third person singular | VBZ verb, present, third person singular
    | WDT wh-determiner | WP wh-pronoun | WP$ possessive wh-pronoun | WRB wh-adverb
    | . end of sentence | , comma | : colon or dash | `` opening quote | '' closing quote
    | -LRB- opening bracket | -RRB- closing bracket | $ currency sign | # pound sign | HYPH hyphen
    | NFP ornament or emoticon | ADD web or e-mail address | AFX affix | GW part of a split word"""
)
UPOS = _table(
    """ADJ adjective | ADP adposition | ADV adverb | AUX auxiliary verb
    | CCONJ coordinating conjunction | DET determiner | INTJ interjection | NOUN noun | NUM numeral
    | PART particle | PRON pronoun | PROPN proper noun | PUNCT punctuation
    | SCONJ subordinating conjunction | SYM symbol | VERB verb | X other"""
)
# The twelve tags of Petrov, Das and McDonald. As in NLTK, a tag that is not here is X.
PENN_TO_UNIVERSAL = {
    penn: universal
    for universal, penns in _table(
        """. . , : `` '' -LRB- -RRB- $ # HYPH NFP | ADJ JJ JJR JJS | ADP IN | ADV RB RBR RBS WRB
        | CONJ CC | DET DT EX PDT WDT | NOUN NN NNS NNP NNPS | NUM CD | PRON PRP PRP$ WP WP$
        | PRT POS RP TO | VERB MD VB VBD VBG VBN VBP VBZ"""
    ).items()
    for penn in penns.split()
}
