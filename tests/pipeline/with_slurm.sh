#!/usr/bin/env bash
# Run a command beside a one-node SLURM that can reach only loopback:
#   unshare --net --uts --mount bash with_slurm.sh COMMAND...
set -eu
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # SLURM resolves no name while 127.0.0.1 is the only address

cluster=$(mktemp -d)
chmod 755 "$cluster"
mkdir "$cluster/state" "$cluster/spool"
cat > "$cluster/slurm.conf" <<CONF
ClusterName=fslib
SlurmUser=root
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$cluster/munge.socket
SlurmctldPidFile=$cluster/controller.pid
SlurmdPidFile=$cluster/node.pid
SlurmdSpoolDir=$cluster/spool
StateSaveLocation=$cluster/state
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=test Nodes=ALL Default=YES State=UP
CONF
mount --bind "$cluster" /etc/slurm # the executor drops SLURM_CONF before it calls srun

daemons=()
trap 'kill "${daemons[@]}"; wait; umount /etc/slurm; rm -r "$cluster"' EXIT
start() { "$@" 2> "$cluster/$1.log" & daemons=($! "${daemons[@]}"); }
await() { for _ in $(seq 120); do eval "$1" && return; sleep 0.25; done; cat "$cluster"/*.log; return 1; }

mungekey --create --keyfile "$cluster/munge.key"
start munged --foreground --key-file "$cluster/munge.key" --socket "$cluster/munge.socket" \
  --pid-file "$cluster/munge.pid" --seed-file "$cluster/munge.seed"
await '[ -S "$cluster/munge.socket" ]'
start slurmctld -D
start slurmd -D
await '[ "$(timeout 2 sinfo --noheader --format %t)" = idle ]'
"$@"
