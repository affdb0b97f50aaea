import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tagger.corpora import named, places, ud


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder that a local server offers in place of the corpora's homes."""
    folder = tmp_path / "served"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setenv("TAGGER_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setattr(places, "_user_cache", lambda: tmp_path / "cache")
    monkeypatch.setattr(ud, "EWT_URL", address)
    monkeypatch.setattr(ud, "ARCHIVE_URL", address + "{treebank}-r{release}.zip")
    # NLTK's downloader refuses loopback addresses, so its index is a file.
    monkeypatch.setattr(named, "INDEX_URL", (folder / "index.xml").as_uri())
    yield folder
    server.shutdown()
    server.server_close()
