# shellcheck shell=bash
# Shared by the build scripts.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
cache=${SEAL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sealcc}
export build cache

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf '%s: error: %s\n' "$(basename "$0")" "$*" >&2
    exit 1
}

# logged FILE COMMAND...: keeps the command's output in FILE, and shows it only on failure.
logged() {
    local log=$1
    shift
    mkdir -p "$(dirname "$log")"
    # Tested with || or if, a function would go on past its first failure.
    set +e
    (
        set -e
        "$@"
    ) >"$log" 2>&1
    local status=$?
    set -e
    ((status == 0)) && return
    tail -n 40 "$log" >&2
    die "$1 failed; all its output is in $log"
}
