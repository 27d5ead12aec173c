#!/usr/bin/env bash
# Spreads a match or tournament over a Slurm job array, then merges the shards and reports.
# Slurm runs a spooled copy of this file for each job, so it sources nothing.
set -euo pipefail

readonly MAX_RESTARTS=5

usage() {
    cat <<'END'
Usage: slurm.sh SHARDS[%AT_ONCE] LOG [SBATCH_OPTION...] -- match|tournament ARG... --seed N

    slurm.sh 64 run.jsonl.zst --time=2:00:00 -- match "python3 bot.py" smart --games 100000 --seed 1

The shards, their output and report.txt go in LOG.shards. The same command resumes an unfinished run.
Every node must see this folder, LOG and the binary: $DEKABES, or else dekabes on the PATH.
END
}

die() {
    echo "slurm.sh: $*" >&2
    exit 2
}

# The shards end in LOG's own name, so they are compressed if it is.
shard_log() { echo "$log.shards/$1-${log##*/}"; }

play_shard() {
    local bot_logs=$1 subcommand=$2 index=$SLURM_ARRAY_TASK_ID restarts=${SLURM_RESTART_COUNT:-0} status=0
    local flags=(--shard "$index/$shards" --log "$(shard_log "$index")" --resume)
    [ -z "$bot_logs" ] || flags+=(--bot-logs "$bot_logs/$index")
    echo "shard $index/$shards, attempt $((restarts + 1)), on $SLURMD_NODENAME"
    "$dekabes" "$subcommand" "${flags[@]}" "${@:3}" || status=$?
    # Slurm requeues after preemption or a node failure, but takes a SIGKILL from elsewhere as final.
    if [ $status = 137 ] && [ "$restarts" -lt $MAX_RESTARTS ]; then
        echo "killed; requeueing"
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$index"
    fi
    return $status
}

merge_and_report() {
    local index files=() merged
    for ((index = 1; index <= shards; index++)); do
        files+=("$(shard_log $index)")
    done
    # Renamed when whole, so that LOG never holds part of a run.
    merged=$(shard_log all)
    "$dekabes" merge "${files[@]}" --log "$merged" --force ||
        die "nothing was merged: see the .out files in $log.shards, then submit the same command to resume"
    mv "$merged" "$log"
    "$dekabes" report "$log" "$@" >"$log.shards/report.txt"
}

# Sorts the words of the dekabes command into play, report and bot_logs.
split_command() {
    local seeded=
    [[ ${1:-} =~ ^(match|tournament)$ ]] || die "after --, give match or tournament and its arguments"
    while [ $# -gt 0 ]; do
        case $1 in
        --) play+=("$@") && break ;;
        --csv | --html | --bot-logs)
            [ $# -gt 1 ] || die "$1 needs a value"
            set -- "$1=$2" "${@:3}"
            continue
            ;;
        --json | --csv=* | --html=*) report+=("$1") ;;
        --bot-logs=*) bot_logs=${1#*=} ;;
        --log | --log=* | --shard | --shard=* | --resume | --force) die "leave out ${1%%=*}: this script manages the logs" ;;
        --game | --game=* | --sprt | --sprt=*) die "a run with ${1%%=*} cannot be sharded" ;;
        --seed | --seed=*) seeded=yes && play+=("$1") ;;
        *) play+=("$1") ;;
        esac
        shift
    done
    [ -n "$seeded" ] || die "give --seed N, so that the shards belong to one run"
}

# Shards of another command would be refused one by one, and then merged as if they were this one's.
claim_folder() {
    local folder=$log.shards command earlier file
    command=$(printf '%q ' "$shards" "${play[@]}")
    mkdir -p "$folder" || die "cannot create $folder"
    if [ -s "$folder/jobs" ]; then
        earlier=$(<"$folder/jobs")
        [ -z "$(squeue --noheader --jobs="$earlier" 2>/dev/null)" ] || die "this run is still in the queue, as jobs $earlier"
    fi
    for file in "$folder"/*-"${log##*/}"; do
        [ ! -s "$file" ] || [ "$(<"$folder/command")" = "$command" ] ||
            die "$folder holds another run; remove it, or choose another LOG"
    done
    echo "$command" >"$folder/command"
}

submit() {
    local options=(--parsable --job-name=dekabes --requeue --open-mode=append) merge_options=()
    local play=() report=() bot_logs='' range=$1 array merge
    [[ $range =~ ^([1-9][0-9]{0,6})(%[1-9][0-9]*)?$ ]] || die "SHARDS is a number from 1, like 64 or 64%8, not '$range'"
    shards=${BASH_REMATCH[1]} log=$2
    [[ $log && $log != -* && $log != */ && ! -d $log ]] || die "LOG must name a file, not '$log'"
    [[ $log = /* ]] || log=$PWD/$log
    [[ $log != *\\* ]] || die "Slurm cannot write to a path with a backslash: $log"
    [ ! -s "$log" ] || die "$log exists; remove it, or choose another LOG"
    shift 2
    while [ "${1-}" != -- ]; do
        [ $# -gt 0 ] || die "put -- before match or tournament"
        case $1 in
        -a* | --array* | -o* | --output* | -D* | --chdir* | --wrap*) die "leave out $1: this script sets it" ;;
        -W | --wait) merge_options+=("$1") ;;
        *) options+=("$1") ;;
        esac
        shift
    done
    split_command "${@:2}"

    command -v sbatch >/dev/null || die "sbatch is not on the PATH"
    dekabes=$(type -P "${DEKABES:-dekabes}") || die "cannot find ${DEKABES:-dekabes}; set DEKABES to the binary"
    [[ $dekabes = /* ]] || dekabes=$PWD/$dekabes
    # Finds a mistyped flag now, not after a wait in the queue, and starts no bot here.
    [[ " ${play[*]} " = *" -- "* ]] || "$dekabes" "${play[@]}" --help >/dev/null
    claim_folder

    local output=${log//%/%%}.shards job=("$dekabes" "$shards" "$log")
    array=$(sbatch "${options[@]}" --array="1-$range" --output="$output/%a.out" \
        "$0" --as-shard "${job[@]}" "$bot_logs" "${play[@]}") || die "sbatch refused the shards"
    array=${array%%;*}
    echo "$array" >"$log.shards/jobs"
    # With afterok, one failed shard would leave the merge pending for ever. This way it names the shard.
    merge_options+=(--dependency="afterany:$array" --output="$output/merge.out")
    merge=$(sbatch "${options[@]}" "${merge_options[@]}" "$0" --as-merge "${job[@]}" ${report[@]+"${report[@]}"}) || {
        [ -z "$merge" ] || die "the run failed; see $log.shards/merge.out"
        scancel "$array"
        die "sbatch refused the merge, so the shards were cancelled"
    }
    echo "$array,${merge%%;*}" | tee "$log.shards/jobs"
    echo "shards: job $array; merge: job ${merge%%;*}; report: $log.shards/report.txt" >&2
}

case ${1:-} in
--as-shard) dekabes=$2 shards=$3 log=$4 && play_shard "${@:5}" ;;
--as-merge) dekabes=$2 shards=$3 log=$4 && merge_and_report "${@:5}" ;;
-h | --help) usage ;;
*)
    [ $# -ge 2 ] || { usage >&2 && exit 2; }
    submit "$@"
    ;;
esac
