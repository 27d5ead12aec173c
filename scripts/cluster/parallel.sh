#!/usr/bin/env bash
# Spreads a match or tournament over GNU parallel's job slots, then merges the shards and reports.
# The same command resumes an unfinished run.
set -euo pipefail

die() {
    echo "parallel.sh: $*" >&2
    exit 2
}

usage='usage: parallel.sh SHARDS LOG [PARALLEL_OPTION...] -- match|tournament ARG... --seed N'
[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ && $2 != -* ]] || die "$usage"
shards=$1 log=$2 options=(--null --retries 3)
shift 2
while [[ $# -gt 0 && $1 != -- ]]; do
    options+=("$1")
    shift
done
[[ ${2:-} =~ ^(match|tournament)$ ]] || die "$usage"
for word in "${@:3}"; do
    [[ ! $word =~ ^--(json|csv|html|bot-logs)(=|$) ]] || die "leave out ${word%%=*}: it would cover one shard, not the run"
done
dekabes=$(type -P "${DEKABES:-dekabes}") || die "cannot find ${DEKABES:-dekabes}; set DEKABES to the binary"
[ ! -s "$log" ] || die "$log exists; remove it, or choose another LOG"

mkdir -p "$log.shards"
files=()
for ((index = 1; index <= shards; index++)); do
    files+=("$log.shards/$index-${log##*/}")
done

# Whole commands go in as input, because parallel would expand a {} in a bot's arguments.
for ((index = 1; index <= shards; index++)); do
    printf 'cd %q && ' "$PWD"
    printf '%q ' "$dekabes" "$2" --shard "$index/$shards" --log "${files[index - 1]}" --resume "${@:3}"
    printf '>/dev/null\0'
done | PARALLEL_SHELL=$BASH parallel "${options[@]}" || die "not every shard finished; the same command resumes"

"$dekabes" merge "${files[@]}" --log "$log"
"$dekabes" report "$log"
