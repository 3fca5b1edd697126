"""No row of a CSV or TSV is lost, joined to another or cut."""

import pytest

from vocabtool.files.formats import decoding
from vocabtool.files.formats.delimited import DelimitedFile
from vocabtool.files.headers import Expected


def read(path, content, keep_blank=False):
    path.write_bytes(content.encode())
    file = DelimitedFile(path, Expected(["word"], "words"))
    rows = []
    for stretch in file.stretches(keep_blank=keep_blank):
        columns = [stretch.column(at).to_pylist() for at in range(stretch.width)]
        rows += map(list, zip(*columns, strict=True))
    return rows


@pytest.mark.parametrize("chunk_bytes", [12, 1 << 20])
def test_blank_rows_are_kept_on_request(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk_bytes)
    content = "word,note\n\na,b\n" + "\n" * 30 + "c,d\n,\n" + "\n" * 30
    blank = ["", ""]
    kept = [blank, ["a", "b"], *[blank] * 30, ["c", "d"], blank]
    assert read(tmp_path / "a.csv", content, keep_blank=True) == kept
    assert read(tmp_path / "a.csv", content) == [["a", "b"], ["c", "d"]]
