"""The lit test format: every test once for each target, and the two generated suites."""

import copy

import differential
import lit.formats
import lit.Test
import lit.TestRunner

TRIPLES = {"mipsel": "mipsel-unknown-elf", "riscv32": "riscv32-unknown-elf"}


class TargetTest(lit.Test.Test):
    """Its name starts with its target, and so does the folder that it works in."""

    def __init__(self, suite, path, config, target):
        config = copy.copy(config)
        config.available_features = {*config.available_features, target}
        config.substitutions = [
            ("%cc", f"sealcc --target={target}"),
            ("%cxx", f"sealc++ --target={target}"),
            ("%{target}", target),
            ("%{triple}", TRIPLES[target]),
            ("%{prefix}", target.upper()),
            *config.substitutions,
        ]
        super().__init__(suite, (target, *path), config)
        self.target = target

    def getSourcePath(self):  # noqa: N802
        return self.suite.getSourcePath(self.path_in_suite[1:])


class Format(lit.formats.ShTest):
    def __init__(self, targets, full):
        super().__init__()
        self.targets, self.full = targets, full

    def getTestsForPath(self, suite, path, lit_config, config):  # noqa: N802
        for _ in super().getTestsForPath(suite, path, lit_config, config):
            for target in self.targets:
                yield TargetTest(suite, path, config, target)

    def getTestsInDirectory(self, suite, path, lit_config, config):  # noqa: N802
        if len(path) == 1 and path[0] in differential.SUITES:
            for name in differential.SUITES[path[0]].names(self.full):
                for target in self.targets:
                    yield TargetTest(suite, (*path, name), config, target)
        else:
            yield from super().getTestsInDirectory(suite, path, lit_config, config)

    def execute(self, test, lit_config):
        generated = differential.SUITES.get(test.path_in_suite[1])
        return (
            differential.execute(generated, test)
            if generated
            else super().execute(test, lit_config)
        )
