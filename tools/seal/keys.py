"""The vendor's signing key and the device's wrapping key, as PEM files in one folder."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from seal.errors import SealError
from seal.files import read_input, write_new

Key = TypeVar("Key")
_MAX_KEY_FILE_BYTES = 1 << 16
_load_private = partial(serialization.load_pem_private_key, password=None)


class KeyFolder:
    def __init__(self, path: Path | None) -> None:
        if path is None and not os.environ.get("SEAL_KEYS"):
            raise SealError(
                "no keys: make them with `seal keygen DIR`, then pass --keys DIR or set SEAL_KEYS"
            )
        self.path = path or Path(os.environ["SEAL_KEYS"])

    def vendor_private(self) -> Ed25519PrivateKey:
        return self._load("vendor.key", _load_private, Ed25519PrivateKey)

    def vendor_public(self) -> Ed25519PublicKey:
        return self._load("vendor.pub", serialization.load_pem_public_key, Ed25519PublicKey)

    def device_private(self) -> X25519PrivateKey:
        return self._load("device.key", _load_private, X25519PrivateKey)

    def device_public(self) -> X25519PublicKey:
        return self._load("device.pub", serialization.load_pem_public_key, X25519PublicKey)

    def _load(self, name: str, parse: Callable[[bytes], object], kind: type[Key]) -> Key:
        path = self.path / name
        try:
            key = parse(read_input(path, _MAX_KEY_FILE_BYTES))
        except TypeError as error:
            raise SealError(
                f"{path} is protected by a passphrase, which seal cannot ask for"
            ) from error
        except (ValueError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, kind):
            raise SealError(f"{path} does not hold an {kind.__name__} in PEM form")
        return key

    def generate(self) -> None:
        files: dict[Path, tuple[bytes, int]] = {}
        pem = serialization.Encoding.PEM
        pairs: dict[str, Ed25519PrivateKey | X25519PrivateKey] = {
            "vendor": Ed25519PrivateKey.generate(),
            "device": X25519PrivateKey.generate(),
        }
        for owner, key in pairs.items():
            private = key.private_bytes(
                pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
            public = key.public_key().public_bytes(
                pem, serialization.PublicFormat.SubjectPublicKeyInfo
            )
            files[self.path / f"{owner}.key"] = private, 0o600
            files[self.path / f"{owner}.pub"] = public, 0o644
        for path in files:
            if os.path.lexists(path):
                raise SealError(f"{path} exists, and a key is never overwritten")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            for path, (contents, mode) in files.items():
                write_new(path, contents, mode)
        except OSError as error:
            raise SealError(f"cannot write keys to {self.path}: {error.strerror}") from error
