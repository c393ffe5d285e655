"""The vendor's signing key and the devices' wrapping keys, as PEM files."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from seal.errors import SealError
from seal.files import make_folder, read_input, write_new
from seal.passphrase import passphrase_for

Key = TypeVar("Key")
VENDOR, DEVICE = "vendor", "device"

_MAX_FILE_BYTES = 1 << 16
_UNREADABLE = ValueError, UnsupportedAlgorithm, InternalError


def _expect(kind: type[Key], key: object, path: Path) -> Key:
    if isinstance(key, kind):
        return key
    wanted = kind.__name__.replace("PrivateKey", " private").replace("PublicKey", " public")
    raise SealError(f"{path} does not hold an {wanted} key in PEM form")


def load_public(path: Path, kind: type[Key]) -> Key:
    try:
        key = serialization.load_pem_public_key(read_input(path, _MAX_FILE_BYTES))
    except _UNREADABLE:
        key = None
    return _expect(kind, key, path)


def load_private(path: Path, kind: type[Key], passphrase_file: Path | None) -> Key:
    pem = read_input(path, _MAX_FILE_BYTES)
    try:
        key = serialization.load_pem_private_key(pem, None)
    except TypeError:  # it is encrypted
        try:
            key = serialization.load_pem_private_key(pem, passphrase_for(path, passphrase_file))
        except _UNREADABLE as error:
            raise SealError(f"the passphrase does not open {path}") from error
    except _UNREADABLE:
        key = None
    return _expect(kind, key, path)


def load_device(path: Path) -> X25519PublicKey:
    key = load_public(path, X25519PublicKey)
    try:
        X25519PrivateKey.generate().exchange(key)
    except ValueError as error:  # a point of small order, whose shared secret anyone knows
        raise SealError(f"{path} is not a usable X25519 key") from error
    return key


def load_devices(folder: Path) -> dict[str, X25519PublicKey]:
    """The key in each NAME.pub of a folder, by NAME."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix == ".pub")
    except OSError as error:
        raise SealError(f"cannot read {folder}: {error.strerror}") from error
    devices = {path.stem: load_device(path) for path in paths if path.stem != VENDOR}
    if not devices:
        raise SealError(f"{folder} holds no device keys, which are named NAME.pub")
    owners: dict[bytes, str] = {}
    for name, key in devices.items():
        if (first := owners.setdefault(key.public_bytes_raw(), name)) != name:
            raise SealError(f"{first}.pub and {name}.pub in {folder} are the same key")
    return devices


class KeyFolder:
    """Reads each key only when asked, so that a host needs no key that it does not use."""

    def __init__(
        self, path: Path | None, device_key: Path | None = None, passphrase_file: Path | None = None
    ) -> None:
        self._path, self._device_key, self._passphrase_file = path, device_key, passphrase_file

    @property
    def path(self) -> Path:
        if self._path is None and not os.environ.get("SEAL_KEYS"):
            raise SealError(
                "no keys: make them with `seal keygen DIR`, then pass --keys DIR or set SEAL_KEYS"
            )
        return self._path or Path(os.environ["SEAL_KEYS"])

    def vendor_private(self) -> Ed25519PrivateKey:
        return load_private(self.path / "vendor.key", Ed25519PrivateKey, self._passphrase_file)

    def vendor_public(self) -> Ed25519PublicKey:
        return load_public(self.path / "vendor.pub", Ed25519PublicKey)

    def device_private(self) -> X25519PrivateKey:
        path = self._device_key or self.path / "device.key"
        return load_private(path, X25519PrivateKey, self._passphrase_file)

    def device_public(self) -> X25519PublicKey:
        return load_device(self._device_key or self.path / "device.pub")

    def generate(self, owners: Sequence[str] = (VENDOR, DEVICE), encrypt: bool = False) -> None:
        """Writes OWNER.key and OWNER.pub for each owner, or nothing. Any but VENDOR is a device."""
        pairs = {
            owner: (self.path / f"{owner}.key", self.path / f"{owner}.pub") for owner in owners
        }
        for path in (path for pair in pairs.values() for path in pair):
            if os.path.lexists(path):
                raise SealError(f"{path} exists, and a key is never overwritten")
        encryption: serialization.KeySerializationEncryption = serialization.NoEncryption()
        if encrypt:
            encryption = serialization.BestAvailableEncryption(
                passphrase_for(self.path, self._passphrase_file, is_new=True)
            )
        pem = serialization.Encoding.PEM
        files = []
        for owner, (private_path, public_path) in pairs.items():
            key = Ed25519PrivateKey.generate() if owner == VENDOR else X25519PrivateKey.generate()
            private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, encryption)
            public = key.public_key().public_bytes(
                pem, serialization.PublicFormat.SubjectPublicKeyInfo
            )
            files += [(private_path, private, 0o600), (public_path, public, 0o644)]
        make_folder(self.path)
        try:
            with ExitStack() as undo:
                for path, contents, mode in files:
                    write_new(path, contents, mode)
                    undo.callback(path.unlink)
                undo.pop_all()
        except OSError as error:
            raise SealError(f"cannot write keys to {self.path}: {error.strerror}") from error
