"""`seal verify` and `seal inspect`: what can be told of a sealed ELF without the device key."""

from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from seal.errors import SealError
from seal.manifest import (
    FORMAT_VERSION,
    BlockLayout,
    Kind,
    Scheme,
    UnverifiedImage,
    digest,
    parse_image,
)
from seal.sealed_elf import claimed_header, find_image
from seal.targets import TARGETS, elf_machine


def _open(file: bytes) -> UnverifiedImage:
    image = find_image(file)
    if image is None:
        raise SealError("it is not sealed")
    return parse_image(image)


def verify(file: bytes, vendor: Ed25519PublicKey) -> None:
    image = _open(file)
    try:
        vendor.verify(image.vendor_signature, digest(image.manifest_bytes))
    except InvalidSignature as error:
        raise SealError(
            "this vendor key did not sign its manifest, or the manifest was changed"
        ) from error
    if digest(image.body) != image.manifest.body_digest:
        raise SealError("its code or data was changed after signing")
    if claimed_header(file) != (image.manifest.elf_machine, image.manifest.entry):
        raise SealError("its ELF header was changed after signing")


def describe(file: bytes) -> dict[str, Any]:
    manifest = _open(file).manifest
    options = manifest.options
    return {
        "format_version": FORMAT_VERSION,
        "target": TARGETS[elf_machine(file)].name,
        "scheme": str(options.scheme),
        "iv": str(options.iv) if options.scheme == Scheme.STREAM else None,
        "mac": str(options.mac),
        "block_bytes": options.block_bytes,
        "integrity_only": options.integrity_only,
        "entry": manifest.entry,
        "build_id": manifest.build_id.hex(),
        "code_bytes": manifest.bytes_of(Kind.CODE),
        "code_signature_bytes": BlockLayout(manifest.segments, options.block_bytes).count
        * options.mac.signature_bytes,
        "data_bytes": manifest.bytes_of(Kind.DATA) + manifest.bytes_of(Kind.CONSTANT),
        "total_bytes": len(file),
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
