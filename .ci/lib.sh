# shellcheck shell=bash

# need COMMAND:PACKAGE...: installs the Debian package of each command that is missing.
need() {
    local pair missing=() sudo=()
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update --quiet
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes "${missing[@]}"
}

# For builds that play few games. They share one folder, and so their dependencies.
build_unoptimized() {
    export CARGO_TARGET_DIR=$PWD/target/unoptimized CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
}

declare -A started=()

# start FUNCTION: runs it in the background, in a process group that is stopped if this script ends first.
start() {
    mkdir -p target
    set -m
    "$1" </dev/null >"target/$1.log" 2>&1 &
    set +m
    started[$1]=$!
    trap stop_started EXIT
}

stop_started() {
    local group
    for group in "${started[@]}"; do kill -- "-$group" 2>/dev/null || true; done
}

# finish FUNCTION: waits for it, shows what it printed, and fails if it did.
finish() {
    local status=0
    wait "${started[$1]}" || status=$?
    unset "started[$1]"
    cat "target/$1.log"
    return $status
}
