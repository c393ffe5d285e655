#!/usr/bin/env bash
# Sets up what is missing, and builds the tools into build/bin.
#
#   ./build.sh            only that
#   ./build.sh demo       then runs one program plain, sealed both ways, and tampered with
#   ./build.sh test       then runs the tests, with a fixed sample of the large suites
#   ./build.sh test-full  the same, with the large suites whole
#   ./build.sh lint       then runs the formatters, linters and the type checker
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/scripts/common.sh"

build_tools() {
    "$root/scripts/set-up" "$1"
    say "building the passes, the driver and the model"
    [[ -f $build/build.ninja ]] || logged "$build/logs/cmake.log" cmake -S "$root" -B "$build" -G Ninja \
        -DCMAKE_BUILD_TYPE=Release
    logged "$build/logs/tools.log" cmake --build "$build" -j "$(nproc)"
    "$root/scripts/build-qemu"
    "$root/scripts/build-runtime" --drop-stale
    "$root/scripts/build-runtime" mips32r2 stream c
    say "the tools are in $build/bin"
}

run_tests() {
    say "running the unit tests"
    logged "$build/logs/tools.log" cmake --build "$build" -j "$(nproc)" --target model-tests
    "$build/test/model-tests" --gtest_brief=1
    (cd "$root" && "$build/venv/bin/pytest" -q)
    say "running the lit tests"
    "$build/venv/bin/lit" --succinct --verbose --no-progress-bar --param "suites=$1" "$root/test/lit"
}

case ${1:-build} in
build) build_tools build ;;
demo)
    build_tools build
    "$root/scripts/demo"
    ;;
test | test-full)
    build_tools test
    run_tests "$([[ $1 == test ]] && echo sample || echo full)"
    ;;
lint)
    build_tools lint
    "$root/scripts/lint"
    ;;
*)
    sed -n '2,8s/^# \?//p' "$0" >&2
    exit 2
    ;;
esac
