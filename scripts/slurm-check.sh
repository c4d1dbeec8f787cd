#!/usr/bin/env bash
# Checks that a study gives the same bytes on a real Slurm, with one task killed and another
# requeued, as in a plain run. It needs Python 3 and what slurm-cluster.sh needs.
#
# usage: slurm-check.sh [BINARY]     (default: target/release/archipel)
set -euo pipefail

scripts=$(dirname "$(realpath "$0")")
archipel=$(realpath -m -- "${1:-$scripts/../target/release/archipel}")

say() { echo "slurm-check: $*" >&2; }

fail() {
    say "$@"
    exit 1
}

# Waits up to $1 seconds for the rest of the words to succeed.
await() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "waited $1 seconds in vain for: ${*:2}"
        sleep 0.2
    done
}

finish() {
    local status=$?
    "$scripts/slurm-cluster.sh" stop "$work/cluster"
    if ((status == 0)); then rm -rf "$work"; else say "the files and logs are in $work"; fi
}

[[ -x $archipel ]] || fail "$archipel is not a program; run \`cargo build --release\`"
# Defaults meant for another cluster must not reach this one.
unset "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}" "${!SLURM_@}"
work=$(mktemp -d)
trap finish EXIT
trap 'exit 130' INT TERM
exports=$("$scripts/slurm-cluster.sh" start "$work/cluster")
eval "$exports"

awkward="$work/it's \"50%j\" of \$HOME"
study=$awkward/study.toml
results=$awkward/results
mkdir "$awkward"
# The pause keeps tasks alive long enough to be disturbed, however fast the machine is.
cat >"$awkward/fitness.py" <<'END'
import json, os, sys, time

pause = 0.004 if "SLURM_JOB_ID" in os.environ else 0
for line in sys.stdin:
    time.sleep(pause)
    print(sum(json.loads(line)), flush=True)
END
cat >"$study" <<'END'
replicates = 4

[problem]
kind = "external"
command = ["python3", "fitness.py"]
genome = { kind = "bits", length = 80 }
goal = "maximize"

[stop]
evaluations = 600

[log]
islands = true
migrations = true

[defaults]
population = 20

[algorithm.standard]

[algorithm.ring]
migration = { interval = 3 }

[confirm]
replicates = 3
END
sets=(--set 'algorithm.ring.islands=[2, 4]')

"$archipel" run "$study" "${sets[@]}" -o "$work/plain" -j 1 >"$work/plain.log" 2>&1 ||
    fail "the plain run failed"
ARCHIPEL_CHECKPOINT_SECONDS=0.5 \
    "$archipel" submit "$study" "${sets[@]}" -o "$results" --shards 3 >"$work/jobs"
read -r search _ <"$work/jobs"

count() { find "$results/store" -name "*.$1" | wc -l; }
all_are_midway() { (($(count journal) >= 3 && $(count checkpoint) >= 3)); }
queue_is_empty() {
    local queue
    queue=$(squeue --noheader) && [[ -z $queue ]]
}

await 60 all_are_midway
say "killing task 1 and requeueing task 2 of job $search"
scancel --signal=KILL --full "${search}_1"
scontrol requeue "${search}_2"
await 240 queue_is_empty

# Equal bytes prove little if the last job did all the work, or nothing was disturbed.
expect() {
    grep -q -- "$2" "$results/store/slurm-$1.log" || fail "the log of job $1 does not say \"$2\""
}
{ read -r _ && read -r gather_search _ && read -r confirm _ && read -r gather _; } <"$work/jobs"
expect "${search}_2" "from before. Run the same command without --shard"
expect "$gather_search" "^[1-9][0-9]* runs\? in"
expect "${confirm}_1" "^2 runs in"
expect "$gather" "^0 runs in"

diff --brief --exclude=timing.csv --exclude=store "$work/plain" "$results" ||
    fail "the results differ from those of a plain run"
"$archipel" verify "$results" --allow-program
say "the results are those of a plain run, byte for byte"
