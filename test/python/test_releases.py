"""File formats, signing in two steps, fleets, rollback and reproducible images."""

import json
import subprocess

import pytest

from seal import intel_hex
from seal.errors import SealError
from seal.sealed_elf import find_image
from seal.sealed_file import FORMATS, SealedFile


def install(tools, output, *options, plain="plain"):
    tools("seal", "install", plain, "-o", output, *options)
    return tools.read(output)


@pytest.fixture(scope="module")
def seeded(small):
    small.write("seed", bytes(range(32)))
    return "--reproducible=seed"


def test_every_format_holds_the_same_image(built):
    built.write("seed", bytes(range(32)))
    image = find_image(install(built, "app", "--reproducible=seed"))
    assert install(built, "app.bin", "--reproducible=seed", "--format=bin") == image
    install(built, "app.hex", "--reproducible=seed", "--format=hex", "--hex-address=0x9000fff5")
    copy = "llvm-objcopy-22", "-Iihex", "-Obinary", "app.hex", "-"
    assert subprocess.check_output(copy, cwd=built.folder) == image

    for form in "bin", "hex":
        built("seal", "verify", f"app.{form}")
        assert "112648" in built("seal", "run", f"app.{form}").stdout
        facts = json.loads(built("seal", "inspect", "--json", f"app.{form}").stdout)
        assert (facts["file_format"], facts["total_bytes"]) == (form, len(image))


def test_intel_hex_from_another_tool_and_system(small):
    image = install(small, "raw", "--format=bin") + b"\xff" * 0x10000  # as read from flash
    small.write("raw", image)
    copy = "llvm-objcopy-22", "-Ibinary", "-Oihex", "raw", "-"
    text = subprocess.check_output(copy, cwd=small.folder)
    assert b"\r\n" in text
    assert SealedFile.decode(b"\xef\xbb\xbf" + text.lower()) == ("hex", image, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[:-1], "no end record"),
        (lambda lines: lines[:2] + lines[3:], "line 3 is for address 0x40, but 0x20 comes next"),
        (lambda lines: [lines[0], lines[1].replace(b"55", b"56", 1)], "line 2 is damaged"),
        (lambda lines: [lines[0], b"text"], "line 2 is not an Intel HEX record"),
    ],
)
def test_damaged_intel_hex_is_named(change, message):
    lines = intel_hex.encode(b"\x55" * 100, 0).splitlines()
    with pytest.raises(SealError, match=message):
        intel_hex.decode(b"\n".join(change(lines)))


@pytest.mark.parametrize("form", FORMATS)
def test_signing_in_two_steps_gives_the_same_file(small, seeded, form, tmp_path):
    options = seeded, f"--format={form}"
    only_public = "--keys", tmp_path, "--device-key=keys/device.pub"
    install(small, "halfway", *options, *only_public, "--unsigned")
    assert "not signed yet" in small.fails("verify", "halfway")
    sign = "openssl pkeyutl -sign -rawin -inkey keys/vendor.key -in halfway.digest -out signature"
    subprocess.run(sign.split(), cwd=small.folder, check=True)
    small("seal", "attach", "halfway", "signature")
    assert small.read("halfway") == install(small, "at-once", *options)


def test_a_wrong_signature_is_not_attached(small):
    unsigned = install(small, "halfway", "--unsigned")
    assert "did not sign" in small.fails("run", "halfway", status=126)
    small.write("signature", SealedFile.decode(small.read("stream")).image().vendor_signature)
    assert "not this vendor's signature" in small.fails("attach", "halfway", "signature")
    assert "has 32 bytes" in small.fails("attach", "halfway", "halfway.digest")
    assert small.read("halfway") == unsigned


def test_each_device_of_a_folder_runs_only_its_own_image(small):
    small("seal", "keygen", "units", "--names", "one", "two")
    small.write("units/vendor.pub", small.read("keys/vendor.pub"))
    shown = small("seal", "install", "plain", "--devices=units", "-o", "fleet").stderr
    assert shown == "[1/2] fleet/one.elf\n[2/2] fleet/two.elf\n"
    assert "112648" in small("seal", "run", "--device-key=units/two.key", "fleet/two.elf").stdout
    refusal = small.fails("run", "--device-key=units/two.key", "fleet/one.elf", status=126)
    assert "another device key" in refusal
    assert not share_bytes(small.read("fleet/one.elf"), small.read("fleet/two.elf"))

    for contents, cause in (small.read("units/one.pub"), "the same key"), (b"", "does not hold"):
        small.write("units/zero.pub", contents)
        assert cause in small.fails("install", "plain", "--devices=units", "-o", "none")
    assert not (small.folder / "none").exists()


def test_a_device_refuses_an_older_security_counter(small):
    install(small, "seventh", "--security-counter=7")
    assert json.loads(small("seal", "inspect", "--json", "seventh").stdout)["security_counter"] == 7
    small("seal", "run", "--set=device.min_security_counter=7", "seventh")
    refusal = small.fails("run", "--set=device.min_security_counter=8", "seventh", status=126)
    assert "its security counter is 7, below the device's minimum of 8" in refusal


def share_bytes(first, second):
    """Whether two bodies have 6 equal bytes at one place, as they would under one keystream."""
    bodies = (SealedFile.decode(file).image().body for file in (first, second))
    return b"=" * 6 in bytes(ord("=") * (a == b != 0) for a, b in zip(*bodies, strict=False))


@pytest.mark.parametrize("scheme", ["stream", "line"])
def test_only_the_same_inputs_share_a_keystream(small, seeded, scheme, tmp_path):
    usual = seeded, f"--scheme={scheme}"
    first = install(small, "first", *usual)
    assert share_bytes(first, first)
    small.write("moved", small.read("plain").replace(b"secret_function", b"another_symbol_"))
    assert install(small, "second", *usual, plain="moved") == first

    small.write("other-seed", bytes(range(1, 33)))
    small("seal", "keygen", tmp_path, "--only=device")
    for change in [
        "--reproducible=other-seed",
        "--security-counter=1",
        f"--device-key={tmp_path}/device.pub",
    ]:
        assert not share_bytes(first, install(small, "second", *usual, change)), change
    small.write("edited", small.read("plain").replace(b"a constant", b"A constant"))
    assert not share_bytes(first, install(small, "second", *usual, plain="edited"))


def test_a_seed_is_long_enough_and_never_overwritten(small, seeded):
    small.write("short", b"1234\n")
    assert "at least 16" in small.fails("install", "plain", "-o", "out", "--reproducible=short")
    assert "is an input" in small.fails("install", "plain", "-o", "seed", seeded)
