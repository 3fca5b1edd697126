from vocabtool.native.cache import cached


def test_a_damaged_or_unwritable_cache_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("VOCABTOOL_CACHE", "cache")
    assert cached("name", b"recipe", lambda: b"first") == b"first"
    assert cached("name", b"recipe", lambda: b"second") == b"first"
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-1])
    assert cached("name", b"recipe", lambda: b"third") == b"third"
    monkeypatch.setenv("VOCABTOOL_CACHE", str(file / "below a file"))
    assert cached("name", b"recipe", lambda: b"fourth") == b"fourth"
