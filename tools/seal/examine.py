"""`seal verify` and `seal inspect`: what can be told of a sealed file without the device key."""

from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from seal.errors import SealError
from seal.manifest import (
    FORMAT_VERSION,
    UNSIGNED,
    BlockLayout,
    Kind,
    Scheme,
    digest,
)
from seal.sealed_elf import claimed_header
from seal.sealed_file import SealedFile


def is_signed(manifest: bytes, signature: bytes, vendor: Ed25519PublicKey) -> bool:
    try:
        vendor.verify(signature, digest(manifest))
    except InvalidSignature:
        return False
    return True


def verify(file: bytes, vendor: Ed25519PublicKey) -> None:
    sealed = SealedFile.decode(file)
    image = sealed.image()
    if image.vendor_signature == UNSIGNED:
        raise SealError("it is not signed yet; `seal attach` adds the vendor's signature")
    if not is_signed(image.manifest_bytes, image.vendor_signature, vendor):
        raise SealError("this vendor key did not sign its manifest, or the manifest was changed")
    if digest(image.body) != image.manifest.body_digest:
        raise SealError("its code or data was changed after signing")
    signed_header = image.manifest.elf_machine, image.manifest.entry
    if sealed.form == "elf" and claimed_header(file) != signed_header:
        raise SealError("its ELF header was changed after signing")


def describe(file: bytes) -> dict[str, Any]:
    sealed = SealedFile.decode(file)
    image = sealed.image()
    manifest = image.manifest
    options = manifest.options
    return {
        "format_version": FORMAT_VERSION,
        "file_format": sealed.form,
        "target": sealed.target().name,
        "scheme": str(options.scheme),
        "iv": str(options.iv) if options.scheme == Scheme.STREAM else None,
        "mac": str(options.mac),
        "block_bytes": options.block_bytes,
        "integrity_only": options.integrity_only,
        "security_counter": options.security_counter,
        "has_vendor_signature": image.vendor_signature != UNSIGNED,
        "entry": manifest.entry,
        "build_id": manifest.build_id.hex(),
        "code_bytes": manifest.bytes_of(Kind.CODE),
        "code_signature_bytes": BlockLayout(manifest.segments, options.block_bytes).count
        * options.mac.signature_bytes,
        "data_bytes": manifest.bytes_of(Kind.DATA) + manifest.bytes_of(Kind.CONSTANT),
        "total_bytes": len(sealed.binary),
        "segments": [
            {"kind": str(kind), "address": address, "size": size}
            for kind, address, size in manifest.segments
        ],
    }


def as_text(facts: dict[str, Any]) -> str:
    shown = facts | {"entry": f"{facts['entry']:#010x}", "segments": None}
    lines = [
        f"{name.replace('_', ' '):22}{value}" for name, value in shown.items() if value is not None
    ]
    lines += [
        f"{each['kind'] + ' segment':22}{each['address']:#010x}, {each['size']} bytes"
        for each in facts["segments"]
    ]
    return "\n".join(lines)
