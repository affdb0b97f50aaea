import doctest
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from tagger.corpora.places import data_folder

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "corpora" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONAL = ("distributed", "en_core_web_sm", "polars", "spacy", "textblob")


def sections(page):
    """Those with examples. A section may use the names of the ones before it."""
    return [section for section in page.read_text("utf-8").split("\n## ") if ">>>" in section]


def has_punkt(monkeypatch):
    import nltk.data

    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(data_folder() / "nltk_data")])
    return any(Path(home, "tokenizers", "punkt_tab").exists() for home in nltk.data.path)


def imports(section):
    return set(re.findall(r">>> (?:import|from) (\w+)", section))


@pytest.mark.parametrize("page", [*filter(sections, PAGES)], ids=lambda page: page.name)
def test_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    absent = {name for name in OPTIONAL if not find_spec(name)}
    absent |= set() if has_punkt(monkeypatch) else {"textblob"}
    runnable = "\n".join(section for section in sections(page) if not imports(section) & absent)
    examples = doctest.DocTestParser().get_doctest(runnable, {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried
    assert not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
