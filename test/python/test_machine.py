import pytest

from seal import machine
from seal.errors import SealError


def from_text(tmp_path, contents):
    (tmp_path / "board.toml").write_bytes(contents)
    return machine.resolve(str(tmp_path / "board.toml"), [])


@pytest.mark.parametrize("size", ["8192", "8K", "8k", "8 KiB", "8KB", "0x2000", "8_192"])
def test_sizes_as_people_type_them(size):
    assert machine.resolve("default", [f"icache.size={size}"])["icache.size"] == 8192


def test_a_file_changes_its_base_however_it_was_saved(tmp_path):
    text = 'base = "hiscock"\n[regions.ram]\nsize = "64K"\n[regions.flash]\nsize = 0\n'
    resolved = from_text(tmp_path, text.encode())
    assert (resolved["regions.ram.size"], resolved["icache.size"]) == (65536, 0)
    assert "flash" not in machine.region_names(resolved)
    assert from_text(tmp_path, text.replace("\n", "\r\n").encode("utf-8-sig")) == resolved


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"[icache]\nsiez = 1", "no machine key icache.siez; the nearest is icache.size"),
        (b"[icache]\nsize = 1.5", "icache.size is 1.5, but must be a whole number"),
        (b"[icache]\nsize = true", "icache.size is True"),
        (b"[code]\nengine = 3", "code.engine is 3, but must be a word"),
        (b'base = "other"', "base is 'other'"),
        (b"[icache", "is not TOML"),
        (b"a." * 2000 + b"a = 1", "line 1 is over the limit of 2048 bytes"),
        (b'data = {plugin = "a.so", engine = "icache"}', "a name of its own"),
        (b'data = {plugin = "a.so", engine = "a"}\n[a]\nb = 1\n"b.c" = 1', "no machine key a.b.c"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_named(tmp_path, contents, message):
    with pytest.raises(SealError, match=message):
        from_text(tmp_path, contents)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("icache.size=3000", "icache.size is 3000, but must be"),
        ("icache.size=1G", "from 0 to 67108864"),
        ("code.engine=imag", "must be one of none, image"),
        ("regions.flash.address=0x80001000", "regions flash and ram overlap"),
        ("regions.extra.size=4K", "no regions.extra.address"),
    ],
)
def test_the_model_names_values_that_it_cannot_build(built, assignment, message):
    assert message in built.fails("run", "--set", assignment, "stream", status=125)
