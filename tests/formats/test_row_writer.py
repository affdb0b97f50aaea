"""The row writer against `str.join` and `str.encode`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.formats import row_writer
from tagger.formats.row_writer import choice, field, integers, joined, only_at, write_rows
from tagger.text.strings import Strings

TEXTS = st.text(
    st.characters() | st.sampled_from("\0\x7f\x80\u07ff\u0800\ud800\udfff"), max_size=40
)


@given(st.data(), st.integers(0, 12), st.sampled_from([7, 2**22]))
def test_rows_are_their_names_end_to_end(data, count, piece):
    template, rows = [], [""] * (count + 1)
    for names in data.draw(st.lists(st.lists(TEXTS, min_size=1), min_size=1, max_size=3)):
        ids = [data.draw(st.integers(0, len(names) - 1)) for _ in range(count)]
        template.append(field(Strings.of(names), np.array(ids, np.int64), "é"))
        for row, number in enumerate(ids):
            rows[row] += "é" + names[number]
    insertions = sorted(data.draw(st.lists(st.tuples(st.integers(0, count), TEXTS))))
    for row, text in reversed(insertions):
        rows[row] = text + rows[row]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(row_writer, "PIECE", piece)
        written = b"".join(write_rows(template, insertions))
    assert written == "".join(rows).encode(errors="backslashreplace")


@given(st.lists(st.integers(0, 30_000) | st.sampled_from([999, 1000, 1001, 1_000_000])))
def test_integers(numbers):
    found = joined(integers(np.array(numbers, np.int64), ",")).tolist()
    assert found == [f"{number}," for number in numbers]


def test_text_before_some_rows():
    opening = only_at(np.array([0, 2]), field(Strings.of(["<", "|"])), 3)
    assert b"".join(write_rows([opening, choice("ab", np.array([0, 1, 1]))])) == b"<ab|b"


@pytest.mark.parametrize("wrong", [-1, 2])
def test_an_id_that_is_out_of_bounds_is_refused(wrong):
    with pytest.raises(IndexError):
        joined([choice("ab", np.array([wrong]))])
