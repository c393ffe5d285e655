"""Machine files: a preset or a user's TOML file, and `--set`, resolved to flat keys.

The `default` preset names every key. The model checks ranges and choices.
"""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from seal.errors import SealError
from seal.files import read_input
from seal.quantities import parse_number

Value = int | str
Machine = dict[str, Value]

PRESETS = Path(__file__).parent / "machines"
_SWITCHES = ".check", ".confidentiality", ".integrity", ".waits_for_verification", "_in_delay_slot"
_MAX_FILE_BYTES = 1 << 16
_MAX_LINE_BYTES = 2048  # tomllib's time and memory grow with the square of a dotted key's length
_MAX_REGIONS = 256


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _read(path: Path) -> dict[str, object]:
    text = read_input(path, _MAX_FILE_BYTES)
    for number, line in enumerate(text.split(b"\n"), 1):
        if len(line) > _MAX_LINE_BYTES:
            raise SealError(f"{path}: line {number} is over the limit of {_MAX_LINE_BYTES} bytes")
    try:
        return dict(_flatten(tomllib.loads(text.decode("utf-8-sig"))))
    except (ValueError, RecursionError) as error:
        raise SealError(f"{path} is not TOML in UTF-8: {error}") from error


def _model_of(key: str) -> str:
    """The key of `default` that stands for this one. Regions and ranges may have any name."""
    table, _, field = key.rpartition(".")
    group = table.rpartition(".")[0]
    if "=" in key or group not in ("regions", "secbus.ranges"):
        return key
    is_policy = group != "regions" and field not in ("address", "size")
    return f"secbus.data.{field}" if is_policy else f"regions.ram.{field}"


def _assign(machine: Machine, key: str, value: object, origin: str) -> None:
    model = _model_of(key)
    if model not in machine:
        import difflib  # only here, to start faster

        nearest = difflib.get_close_matches(key, machine, 1, 0)[0]
        raise SealError(f"{origin}: there is no machine key {key}; the nearest is {nearest}")
    wants_number = isinstance(machine[model], int)
    if wants_number and str(value).lower() in ("true", "false") and key.endswith(_SWITCHES):
        value = int(str(value).lower() == "true")
    try:
        if wants_number and isinstance(value, str):
            value = parse_number(value)
        if (
            isinstance(value, int | str)
            and type(value) is type(machine[model])
            and "\0" not in f"{key}{value}"
        ):
            machine[key] = value
            return
    except ValueError:
        pass
    wanted = "a whole number, such as 4096, 4K or 0x1000" if wants_number else "a word"
    raise SealError(f"{origin}: {key} is {value!r}, but must be {wanted}")


def _declared(value: object) -> Value:
    try:
        return parse_number(str(value))
    except ValueError:
        return ""


def _load(name: str) -> Machine:
    if name == "default":
        return {
            key: value
            for key, value in _read(PRESETS / "default.toml").items()
            if isinstance(value, int | str)
        }
    presets = preset_names()
    if name not in presets and not name.endswith(".toml") and not Path(name).exists():
        raise SealError(
            f"there is no machine {name}; name a TOML file or one of {', '.join(presets)}"
        )
    changes = _read(PRESETS / f"{name}.toml" if name in presets else Path(name))
    base = changes.pop("base", "default")
    if base not in presets:
        raise SealError(f"{name}: base is {base!r}, but must be one of {', '.join(presets)}")
    machine = _load(str(base))
    if plugin := changes.get("data.plugin"):
        # The file declares the keys of a plugin's engine, and the model checks that it reads them.
        changes["data.plugin"] = str(Path(name).parent.absolute() / str(plugin))
        engine = str(changes.get("data.engine"))
        if "." in engine or any(key.startswith(f"{engine}.") for key in machine):
            raise SealError(f"{name}: a plugin's engine needs a name of its own, not {engine}")
        own = [key for key in changes if key.rpartition(".")[0] == engine]
        machine |= {key: _declared(changes[key]) for key in own}
    for key, value in changes.items():
        _assign(machine, key, value, name)
    return machine


def resolve(name: str, assignments: list[str]) -> Machine:
    machine = _load(name)
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        _assign(machine, key.strip(), value.strip(), "--set")
    if (count := len(region_names(machine))) > _MAX_REGIONS:
        raise SealError(f"the machine has {count} regions, and the limit is {_MAX_REGIONS}")
    removed = tuple(
        f"regions.{region}."
        for region in region_names(machine)
        if machine.get(f"regions.{region}.size") == 0
    )
    return {key: value for key, value in machine.items() if not key.startswith(removed)}


def region_names(machine: Machine) -> list[str]:
    return list(dict.fromkeys(key.split(".")[1] for key in machine if key.startswith("regions.")))
