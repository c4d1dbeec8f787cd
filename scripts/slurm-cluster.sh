#!/usr/bin/env bash
# A private one-node Slurm cluster on loopback, for trying `archipel submit`.
# On Debian it needs: apt-get install slurmctld slurmd slurm-client munge iproute2
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# In the order in which they stop.
daemons=(slurmd slurmctld munged)

fail() {
    echo "slurm-cluster: $*" >&2
    exit 1
}

# Waits up to $1 seconds for the rest of the words to succeed.
await() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

# A stale file may name a process that is not ours, so its command line must name this folder.
pid_of() {
    local pid
    pid=$(cat "$dir/$1.pid" 2>/dev/null) &&
        grep -qsF -- "$dir/" "/proc/$pid/cmdline" &&
        [[ $(<"/proc/$pid/comm") == "$1" ]] &&
        echo "$pid"
}

is_up() { pid_of "$1" >/dev/null; }
is_down() { ! is_up "$1"; }
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader 2>/dev/null) ]]; }

configure() {
    mkdir -p "$dir/state" "$dir/spool"
    (umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
    cat >"$SLURM_CONF" <<END
ClusterName=archipel
SlurmctldHost=$host($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
# A requeued job waits for its old credential to expire, by default two minutes.
AuthInfo=socket=$dir/munge.socket,cred_expire=10

StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$dir/jobs.log

# No cgroups, which a container may not be allowed to make.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2,batch_sched_delay=0

# Four tasks side by side, whatever the hardware.
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$address CPUs=4
PartitionName=main Nodes=ALL Default=YES
END
}

start() {
    local tool daemon sockets
    for tool in "${daemons[@]}" sbatch ss; do
        command -v "$tool" >/dev/null || fail "$tool is not installed"
    done
    for daemon in "${daemons[@]}"; do
        is_down "$daemon" || fail "a cluster already runs in $dir"
    done
    [[ -e $dir/munge.key || -z $(ls -A "$dir" 2>/dev/null) ]] || fail "$dir holds other files"

    # Slurm listens either on every address or on the one that the host's name stands for.
    host=$(hostname -s)
    address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }') || true
    [[ $address == 127.* ]] || fail "/etc/hosts must give $(hostname) a loopback address"
    port=${ARCHIPEL_SLURM_PORT:-16817}
    [[ -z $(ss -Hltn "sport = :$port or sport = :$((port + 1))") ]] ||
        fail "port $port or the next is taken; set ARCHIPEL_SLURM_PORT to another"

    configure
    trap stop EXIT
    # Without --force, munged refuses a folder that other users cannot enter.
    munged --force --key-file="$dir/munge.key" --socket="$dir/munge.socket" \
        --pid-file="$dir/munged.pid" --log-file="$dir/munged.log" --seed-file="$dir/munge.seed" \
        2>>"$dir/munged.log" || fail "munged did not start; see $dir/munged.log"
    slurmctld -c -f "$SLURM_CONF"
    slurmd -c -f "$SLURM_CONF"
    await 30 node_is_idle || fail "the node did not come up; see the logs in $dir"

    sockets=$(ss -Hltnp | awk -v ours="pid=($(pid_of slurmctld)|$(pid_of slurmd))," \
        '$0 ~ ours { print $4 }')
    ! grep -qv '^127\.' <<<"$sockets" || fail "Slurm listens beyond loopback: $sockets"
    trap - EXIT
    echo "$(sinfo --version) listens on ${sockets//$'\n'/ and }. To use it:" >&2
    echo "export SLURM_CONF=$SLURM_CONF"
}

stop() {
    local daemon pid
    # Jobs would outlive the daemons.
    if is_up slurmctld; then
        scancel --partition=main || true
        await 40 queue_is_empty || echo "slurm-cluster: some jobs have not ended" >&2
    fi
    for daemon in "${daemons[@]}"; do
        pid=$(pid_of "$daemon") || continue
        kill "$pid" || true
        await 15 is_down "$daemon" || kill -KILL "$pid" || true
    done
}

if [[ $# != 2 || ! $1 =~ ^(start|stop)$ ]]; then
    echo "usage: $0 start|stop DIR" >&2
    exit 2
fi
dir=$(realpath -m -- "$2")
# slurm.conf has no quoting to rely on, and a socket's path is short.
[[ $dir =~ ^[[:alnum:]/._-]{1,80}$ ]] ||
    fail "DIR's full path must be at most 80 letters, digits and / . _ -"
export SLURM_CONF=$dir/slurm.conf
"$1"
