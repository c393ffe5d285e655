"""The fuzzers' properties, on a few thousand seeded changes to the fuzzers' first inputs."""

import random

import properties
import pytest
import seeds

_BYTES = b'\0\x01\x7f\x80\xff\n .=:"[09'


def damaged(contents, generator):
    contents = bytearray(contents)
    for _ in range(generator.randint(1, 3)):
        place = generator.randrange(len(contents))
        contents[place] = generator.choice([*_BYTES, contents[place] ^ 1, contents[place] ^ 4])
    return bytes(contents[: generator.choice([None] * 9 + [place])])


@pytest.mark.parametrize(
    ("name", "count"), [("plain_elf", 500), ("sealed_file", 1500), ("text_file", 300)]
)
def test_damage_never_gives_a_traceback(name, count):
    generator, inputs = random.Random(name), seeds.FOR_FUZZER[name]()
    for _ in range(count):
        getattr(properties, name)(damaged(generator.choice(inputs), generator))
