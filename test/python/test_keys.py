"""Making keys, keys from OpenSSL, and passphrases."""

import os
import pty
import subprocess

import pytest

PASSPHRASE = "pass phrase é"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_each_owner_makes_only_its_own_keys(small, tmp_path):
    for number, (options, owners) in enumerate(
        [
            (["--only", "vendor"], ["vendor"]),
            (["--only", "device"], ["device"]),
            (["--names", "a.1", "b"], ["a.1", "b"]),
        ]
    ):
        small("seal", "keygen", tmp_path / str(number), *options)
        wanted = [f"{owner}.{half}" for owner in owners for half in ("key", "pub")]
        assert names_in(tmp_path / str(number)) == wanted
    assert "b.key exists" in small.fails("keygen", tmp_path / "2", "--names", "c", "b")
    assert not (tmp_path / "2/c.key").exists()


def test_keys_from_openssl(small, tmp_path):
    for owner, algorithm in ("vendor", "ed25519"), ("device", "x25519"):
        command = f"""
            openssl genpkey -algorithm {algorithm} -aes256 -pass pass:secret -out {owner}.key &&
            openssl pkey -in {owner}.key -passin pass:secret -pubout -text -out {owner}.pub
        """
        subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    (tmp_path / "passphrase").write_bytes(b"\xef\xbb\xbfsecret\r\n")
    keys = "--keys", tmp_path, "--passphrase-file", tmp_path / "passphrase"
    small("seal", "install", "plain", *keys, "-o", "by-openssl")
    assert "112648" in small("seal", "run", *keys, "by-openssl").stdout


@pytest.fixture(scope="module")
def locked(small):
    """Links with keys that have a passphrase."""
    small("seal", "keygen", "locked", "--encrypt", variables={"SEAL_PASSPHRASE": PASSPHRASE})
    return "sealcc", "-fseal=stream", "-fseal-keys=locked", "program.c", "-o", "linked"


def test_a_passphrase_reaches_a_link(small, locked):
    small(*locked, variables={"SEAL_PASSPHRASE": PASSPHRASE})
    small.write("passphrase", f"{PASSPHRASE}\n".encode())
    small(*locked, "-Xseal", "--passphrase-file=passphrase", variables={"SEAL_PASSPHRASE": "other"})
    small("seal", "verify", "--keys=locked", "linked")
    wrong = small(*locked, variables={"SEAL_PASSPHRASE": "other"}, status=1)
    assert "the passphrase does not open locked/vendor.key" in wrong.stderr


def test_without_a_terminal_nothing_waits_for_a_passphrase(small, locked):
    never_written, other_end = os.pipe()
    for command, status in [
        (locked, 1),
        (("seal", "run", "--keys=locked", "stream"), 125),
        (("seal", "keygen", "unmade", "--encrypt"), 1),
    ]:
        result = small(*command, stdin=never_written, timeout=60, status=status)
        assert "no terminal to ask on; set SEAL_PASSPHRASE" in result.stderr
    assert not (small.folder / "unmade").exists()
    os.close(never_written)
    os.close(other_end)


def on_a_terminal(tools, command, answers):
    """The exit status, and all that the terminal showed."""
    terminal, far_end = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *tools.command(*command)],
        cwd=tools.folder,
        stdin=far_end,
        stdout=far_end,
        stderr=far_end,
    )
    os.close(far_end)
    shown = b""
    with os.fdopen(terminal, "r+b", buffering=0) as screen:
        for count, answer in enumerate(answers, 1):
            while shown.count(b": ") < count:
                shown += screen.read(1000)
            screen.write(f"{answer}\n".encode())
        status = process.wait(60)
        return status, (shown + screen.read(1000)).decode()


def test_a_terminal_asks_and_shows_no_passphrase(small, locked):
    status, shown = on_a_terminal(small, locked, [PASSPHRASE])
    assert (status, shown.strip()) == (0, "Passphrase for locked/vendor.key:")
    status, shown = on_a_terminal(small, ["seal", "keygen", "typed", "--encrypt"], ["one", "two"])
    assert status == 1
    assert "the two passphrases differ" in shown
