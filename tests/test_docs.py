import doctest
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "corpora" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    sections = page.read_text("utf-8").split("\n## ")
    absent = [name for name in ("spacy", "distributed") if not find_spec(name)]
    runnable = [
        own for own in sections if not any(re.search(f">>> \\w+ {name}", own) for name in absent)
    ]
    examples = doctest.DocTestParser().get_doctest("\n".join(runnable), {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried
    assert not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
