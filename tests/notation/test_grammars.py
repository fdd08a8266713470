"""lark's tables are kept only where that is safe, and never matter to the result."""

import pytest

from nomic.notation.grammars import parser_for

PLAY = "Rushton : [LV+1] Oval"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "mornington-nomic"


def parsed():
    return parser_for("play.lark", start="play").parse(PLAY)


@pytest.mark.parametrize("kept", [0, 0.5])
def test_tables_that_were_cut_short_are_made_again(cache, kept):
    first, tables = parsed(), cache / "play.lark.tables"
    assert parsed() == first
    tables.write_bytes(tables.read_bytes()[: int(kept * tables.stat().st_size)])
    assert parsed() == first


def test_a_folder_that_others_can_write_to_is_not_used(cache):
    cache.mkdir()
    cache.chmod(0o777)
    assert parsed()
    assert list(cache.iterdir()) == []


def test_a_cache_that_cannot_be_made_is_done_without(cache):
    cache.write_text("in the way")
    assert parsed()
