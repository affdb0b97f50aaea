"""Small corpora written as text, and tokenisers' results as text."""

import re
from itertools import pairwise

import tagger


def cut(tokeniser, text, **options):
    """Words with a space between them, and | between sentences."""
    tokens = tokeniser.tokenise(text, **options)
    words = tokens.words.tolist()
    return " | ".join(" ".join(words[start:end]) for start, end in pairwise(tokens.bounds))


def tagged(*sentences, times=5):
    return [
        [tuple(item.rsplit("/", 1)) for item in sentence.split()] for sentence in sentences
    ] * times


def learnt_from(*sentences):
    """From word/TAG sentences, which do not record their spacing."""
    return tagger.Tagger.train(tagged(*sentences)).model.tokeniser


def write_conllu(path, *sentences, times=5, with_text=False):
    """Tokens are parted by a space, or by | if they touch. One may be du=de/ADP+le/DET.

    An underscore in a word is a space. `with_text` is for tokens of one word.
    """
    blocks = []
    for sentence in sentences:
        rows, number = [], 0
        for chunk in sentence.split():
            for place, token in enumerate(chunk.split("|"), 1):
                misc = "_" if place == len(chunk.split("|")) else "SpaceAfter=No"
                written, _, words = token.rpartition("=")
                if written:
                    last = number + len(words.split("+"))
                    rows.append(f"{number + 1}-{last}\t{written}" + "\t_" * 7 + f"\t{misc}")
                for word in words.split("+"):
                    form, tag = word.replace("_", " ").split("/")
                    number += 1
                    rest = "_" if written else misc
                    rows.append(f"{number}\t{form}\t_\t{tag}" + "\t_" * 5 + f"\t{rest}")
        if with_text:
            rows.insert(0, "# text = " + re.sub(r"/[A-Z]+\|?", "", sentence))
        blocks.append("\n".join(rows) + "\n\n")
    path.write_text("".join(blocks) * times, "utf-8")
    return path
