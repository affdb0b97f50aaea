import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import tagger
from tagger.cli.main import main
from tagger.corpora.places import data_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

CORPORA = Path(__file__).parents[1] / "corpora"
DATA = Path(__file__).parent / "data"
TAGGER = [sys.executable, "-m", "tagger"]


@pytest.fixture(scope="session")
def english():
    return tagger.load()


@pytest.fixture(scope="session")
def sample():
    return tagger.read_corpus(CORPORA / "sample.slash")


@pytest.fixture(scope="session")
def small(sample):
    return tagger.Tagger.train(sample)


@pytest.fixture(scope="session")
def layered():
    """A small model with XPOS, UPOS, features and lemmas."""
    return tagger.train(DATA / "layers.conllu")


@pytest.fixture(scope="session")
def real_data():
    """Tests on real corpora download nothing on a user's machine. In CI they must run."""
    wanted = ["nltk_data/corpora/treebank", "ud/UD_English-EWT/en_ewt-ud-train.conllu"]
    if not os.environ.get("CI") and not all((data_folder() / path).exists() for path in wanted):
        pytest.skip("the corpora are not under TAGGER_DATA")


@pytest.fixture(scope="session")
def penn(real_data):
    return tagger.Tagger.train(tagger.read_corpus("treebank:train"))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in a scratch folder. Returns its output, or with `fails` its message."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None, fails=False):
        result = CliRunner().invoke(main, [*map(str, arguments)], input, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout_bytes.decode()

    return run


@pytest.fixture(scope="module")
def client():
    """Of a Dask cluster on this machine."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def words_of(sentences):
    return [[word for word, _ in sentence] for sentence in sentences]


def tags_of(pairs):
    return " ".join(pair[1] for pair in pairs)


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done
