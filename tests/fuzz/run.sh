#!/bin/sh
# Fuzzes each reader for $1 seconds (default 60), starting from real input. Needs `cargo install cargo-fuzz`.
set -eu
cd "$(dirname "$0")/../.."
corpus=tests/fuzz/corpus
mkdir -p $corpus/reply $corpus/transcript $corpus/deals $corpus/position
cp fixtures/cases/legal/*.jsonl $corpus/transcript
cp fixtures/deals/*.jsonl fixtures/cases/perft.jsonl $corpus/deals
cat protocol.md tests/cli/snapshots/*exact_lines* | grep '^{.*}$' | split -l 1 - $corpus/reply/line-
grep '^[a-z]' scripts/positions.txt | split -l 1 - $corpus/position/line-

for target in reply transcript deals position; do
    # The readers are safe Rust, so no sanitizer is needed, and without one stable Rust will do.
    cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --codegen-units 16 $target -- -max_total_time="${1:-60}" -max_len=8192
done
