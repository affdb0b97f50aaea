import json
import os
import shutil
import socket
import subprocess
import zipfile
import zlib

import pytest

import tagger
from tagger import InputError, TaggerError
from tagger.corpora import dictionaries, languages, places, ud
from tests.conftest import TAGGER

WOLOF, INDONESIAN = "UD_Wolof-WTB", "UD_Indonesian-GSD"
README = """Contributors: not these
=== Machine-readable metadata (DO NOT REMOVE!) ===
License: CC BY-NC 4.0
Includes text: yes
Contributors: Ndiaye, Awa; Diop, Moussa
"""


def sentences(noun):
    """Made up for these tests."""
    rows = [f"{noun}\t{noun.lower()}\tNOUN\t_\tNumber=Sing", "dem\tdem\tVERB\t_\t_"]
    lines = [f"{number}\t{row}\t0\troot\t_\t_\n" for number, row in enumerate(rows, 1)]
    return f"# text = {noun} dem\n{''.join(lines)}\n" * 3


def publish(folder, treebank=WOLOF, readme=README, splits=("train-a", "train-b-1", "test")):
    with zipfile.ZipFile(folder / f"{treebank}-r{ud.RELEASE}.zip", "w") as archive:
        archive.writestr("top/README.md", readme)
        archive.writestr("top/not-to-release/wo_wtb-ud-train.conllu", "A draft")
        for split, noun in zip(splits, ("Xale", "Nit", "Fas"), strict=False):
            archive.writestr(f"top/wo_wtb-ud-{split}.conllu", sentences(noun))


def place(text, treebank=WOLOF):
    path = places.data_folder() / "ud" / treebank / "wo_wtb-ud-train.conllu"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def knows(word, lang="wo"):
    return not tagger.load(lang=lang).analyse([word])[0].guessed


def kept():
    return list((places.data_folder() / "models").iterdir())


def test_the_table():
    table = languages.table()
    codes = [code for row in table for code in row.codes]
    assert len(table) >= 50
    assert len(codes) == len(set(codes))
    assert all(ud.NAME.fullmatch(row.treebank) and row.licence and row.credit for row in table)
    assert {languages.named(code).name for code in ("de", "deu", "GER", "german")} == {"German"}
    with pytest.raises(TaggerError, match=r"Is it pt, Portuguese\? `tagger languages`"):
        tagger.load(lang="pt_BR")


def test_english_is_built_in(served, english):
    assert tagger.load(lang="eng").model is english.model


def test_first_use_fetches_credits_trains_and_keeps(served, caplog, cli):
    def is_here():
        return {row["code"]: row["here"] for row in json.loads(cli("languages", "--json"))}["wo"]

    publish(served)
    assert not is_here()
    model = tagger.load(lang="wol")
    assert "by Ndiaye and Diop; licence: CC BY-NC 4.0 (non-commercial use only)" in caplog.text
    assert (model.lemmatise(["Xale"]), model.info()["licence"]) == (["xale"], "CC BY-NC 4.0")
    assert len(tagger.read_corpus(f"{WOLOF}:train")) == 6
    caplog.clear()
    shutil.rmtree(places.data_folder() / "ud")
    assert is_here()
    assert (knows("Nit"), knows("Fas"), caplog.text) == (True, False, "")
    assert cli("tag", "--lang", "wo", "--text", "Nit dem").split() == ["Nit/NOUN", "dem/VERB"]
    assert tagger.pos_tag(["Nit"], "universal", "wol") == [("Nit", "NOUN")]


def test_first_use_credits_the_dictionary_and_tells_how_to_do_without(served, caplog, cli):
    place(sentences("Kucing"), INDONESIAN)
    (about,) = tagger.load(lang="id").info()["dictionaries"]
    assert about["source"].endswith(", id") and "Měchura" in about["credit"]
    assert "dictionary (id), by Adrien Barbaresi and others; licence: ODbL" in caplog.text
    cli(*caplog.messages[-1].rpartition(": tagger ")[2].split())
    assert "dictionaries" not in tagger.load("my.model").info()


def test_a_language_is_commercial_only_if_its_dictionary_is(served, monkeypatch, cli):
    def facts(code):
        row = next(row for row in tagger.languages() if row["code"] == code)
        return row["dictionary"], row["commercial"]

    assert [*map(facts, ("en", "wo", "hr", "it"))] == [
        (None, True),
        (None, True),
        ("hbs", True),
        ("it", False),
    ]
    monkeypatch.setitem(dictionaries.MORE_LICENCE, "hbs", "CC BY-NC 4.0")
    assert facts("hr") == ("hbs", False)
    table = {line.split()[0]: line.split()[-3:] for line in cli("languages").splitlines()}
    assert table["Code"] == ["Dictionary", "Commercial", "Here"]
    assert table["hr"] == ["yes", "no", "no"]


def test_a_model_from_before_dictionaries_is_trained_again(served):
    status = (treebank := place(sentences("Kucing"), INDONESIAN)).stat()
    stamp = zlib.crc32(repr([(status.st_size, int(status.st_mtime))]).encode())
    old = places.data_folder() / "models" / f"{INDONESIAN}-{tagger.__version__}-{stamp:08x}.model"
    old.parent.mkdir()
    tagger.train(treebank).save(old)
    assert "dictionaries" in tagger.load(lang="id").info()
    assert len(kept()) == 1


def test_pos_tag_takes_a_multiword_token_whole(served):
    rows = ["1-2 ak _ _", "1 a a ADP", "2 ki ki DET", "3 nit nit NOUN", "4 dem dem VERB"]
    lines = ["\t".join(row.split() + ["_"] * 6) + "\n" for row in rows]
    place(f"# text = ak nit dem\n{''.join(lines)}\n" * 3)
    assert tagger.pos_tag(["nit", "Ak"], lang="wolof") == [("nit", "NOUN"), ("Ak", "ADP")]


def test_a_damaged_or_stale_model_is_trained_again(served):
    place(sentences("Xale"))
    assert knows("Xale")
    whole = (path := kept()[0]).read_bytes()
    for damaged in (b"", whole[:-99], whole[: len(whole) // 2] + bytes(99) + whole[-999:]):
        path.write_bytes(damaged)
        assert knows("Xale")
        assert path.read_bytes() == whole
    place(sentences("Nit"))
    assert (knows("Nit"), len(kept())) == (True, 1)


def test_a_read_only_data_folder(served, tmp_path, monkeypatch, caplog):
    place(sentences("Xale"))
    publish(served)
    access = os.access  # Permissions would not stop a test that runs as root.
    monkeypatch.setattr(
        os, "access", lambda path, mode: "data" not in path.parts and access(path, mode)
    )
    assert knows("Xale")
    assert tagger.read_corpus(f"{WOLOF}:test")[0][0] == ("Fas", "NOUN")
    assert [path.name for path in (tmp_path / "data").rglob("*.*")] == ["wo_wtb-ud-train.conllu"]
    assert len(list((tmp_path / "cache").rglob("*.model"))) == 1
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    assert knows("Xale")
    assert "could not be kept" in caplog.text


def test_two_first_uses_at_once(served):
    place(sentences("Xale"))
    command = [*TAGGER, "tag", "--lang", "wo", "--text", "Xale dem"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [child.communicate()[0].split() for child in processes] == [
        [b"Xale/NOUN", b"dem/VERB"]
    ] * 2
    assert len(kept()) == 1


def test_any_treebank_by_name(served, caplog):
    publish(served, "UD_Other-PUD", splits=["test"])
    assert knows("Xale", "UD_Other-PUD")
    assert "no training set" in caplog.text
    with pytest.raises(InputError, match="no dev split, only test"):
        tagger.read_corpus("UD_Other-PUD:dev")
    publish(served, "UD_Other-News", README.replace("yes", "no"))
    with pytest.raises(InputError, match="words are left out"):
        tagger.load(lang="UD_Other-News")


def test_a_failed_download_says_where_the_files_go(served, monkeypatch):
    advice = rf"\*-ud-train\*\.conllu files in .*data.ud.{WOLOF}"
    with pytest.raises(InputError, match=f"404.*{advice}"):
        tagger.load(lang="wo")
    (served / f"{WOLOF}-r{ud.RELEASE}.zip").write_text("<html>Log in to our wi-fi")
    with pytest.raises(InputError, match=f"not a zip.*{advice}"):
        tagger.load(lang="wo")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(ud, "ARCHIVE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        with pytest.raises(InputError, match=f"no connection.*{advice}"):
            tagger.load(lang="wo")
    assert not places.data_folder().exists()
