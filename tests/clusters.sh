#!/usr/bin/env bash
# Runs --hosts against real sshd servers, and --slurm against a real Slurm.
# Usage, as root: tests/clusters.sh GRIDWRIGHT [hosts|slurm|bench]...
# Everything runs in namespaces of its own, with only a loopback interface, and dies with them.
set -euo pipefail
if [[ ${IN_NAMESPACE:-} != 1 ]]; then
  IN_NAMESPACE=1 exec unshare --net --pid --mount-proc --fork --kill-child bash "$0" "$@"
fi
gridwright=$(realpath "$1")
shift
ip link set lo up
ip address add 192.0.2.1/32 dev lo label lo:1 # Slurm resolves names only if an address is not 127.x.
work=$(mktemp -d)
# The daemons write until they end. As process 1, this script can signal only its own namespace.
trap '(($$ != 1)) || kill -KILL -1 2>/dev/null || true; wait 2>/dev/null; sleep 0.2; rm -rf "$work"' EXIT
chmod 755 "$work"

fail() { echo "FAILED: $*" >&2; cat "$work/log" >&2; exit 1; }
await() { for _ in $(seq 600); do eval "$1" && return; sleep 0.1; done; fail "waited for: $1"; }
run() { "$gridwright" run "$@" >"$work/log" 2>&1; }
scores() { "$gridwright" report "$1" --csv | cut -d, -f2-4; }
results() { cat "$1/results.jsonl" 2>/dev/null | wc -l; }
is_clean() { ! pgrep -f '__remote|__supervise|sleep 600' >/dev/null; }

# Every name has a space or a quote in it, and the value would run a command if a shell read it.
mkdir "$work/the project's folder"
cd "$work/the project's folder"
cat >problem.toml <<'TOML'
objective = "max"
time = "700s"
generate = ["echo", "{seed}"]
score = ["sh", "the scorer.sh", "{output}"]
build = ["sh", "build.sh"]
solver = ["./solver"]
TOML
cat >"the scorer.sh" <<'SH'
# Never commit .env.
[ ! -e "$HOME/no-java" ] || { echo "java: not found" >&2; exit 127; }
echo "Score = $(($(cat "$1") + $(cat "$(dirname "$0")/bonus")))"
echo "<svg/>" >vis.svg
SH
printf 'table\nbonus\n' >.gitignore
echo 7 >bonus
{ echo 500; head -c 2000000 /dev/zero; } >table
echo 'KEY=made-up-secret' >.env
export P_HEAT=30
echo '[ ! -e "$HOME/broken" ] || { echo "no compiler" >&2; exit 1; }; echo >>"$HOME/builds"; cc -o solver main.c' >build.sh
cat >main.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    int seed;
    if (system("test ! -e \"$HOME/broken\"")) return 5;
    if (scanf("%d", &seed) != 1 || seed == 13) return 3;
    if (getenv("PAUSE") && system(getenv("PAUSE"))) return 4;
    int table = 0;
    char name[9] = "P_";
    FILE *file = fopen("table", "r");
    if (file && fscanf(file, "%d", &table) != 1) return 6;
    char *heat = getenv(strcat(name, "HEAT"));
    printf("%d\n", seed * 1000 + table + (heat ? atoi(heat) : 0) + (int)strlen(getenv("WORDS")) + (getenv("K") ? atoi(getenv("K")) : 0));
}
C
export HOME=$work/local
unset XDG_CACHE_HOME
mkdir "$HOME"
words='--set=WORDS=$(touch pwned) {} %j `x` "é"; b'
# The first case is the proof, and must pass.
hang='PAUSE=[ $GRIDWRIGHT_CASE = 0001 ] || sleep 600'
run problem.toml --seeds 1-40 --out local "$words" || fail "the local run"

# The score rises with K. A search that learns from its results ends among the highest values.
test_tuning() {
  local folder=$1 host=$2
  shift 2
  "$gridwright" tune problem.toml --param K=1..999 --budget 200 --out "$folder" --json "$words" "$@" >"$work/log" 2>&1 || fail "a tuning"
  grep -q '"outcome": "better"' "$work/log" && grep -Eq '"K": 9[5-9][0-9]' "$work/log" || fail "a tuning missed the best value"
  # A block that the model planned begins with the model's peak.
  (($(grep -Ec '^\{"block":\{"settings":\[\["99[0-9]"' "$folder/trials.jsonl") >= 3)) || fail "a tuning did not learn as it went"
  grep -q "\"$host\"" "$folder/run.json" || fail "a tuning's host is not recorded"
}

start_hosts() {
  mkdir -p /run/sshd "$work/bin"
  ssh-keygen -q -t ed25519 -N '' -f "$work/key"
  for number in 1 2 3 4; do
    mkdir "$work/h$number"
    # Each server has a process namespace of its own, so killing it is like pulling its plug.
    unshare --pid --fork --kill-child --mount-proc /usr/sbin/sshd -D -f /dev/null -h "$work/key" \
      -o "ListenAddress=127.0.0.1:220$number" -o "AuthorizedKeysFile=$work/key.pub" -o StrictModes=no \
      -o PidFile=none -o "SetEnv=HOME=$work/h$number" -o MaxSessions=1 &
    server[number]=$!
    disown
    echo "Host h$number"$'\n'"  Port 220$number" >>"$work/ssh_config"
    echo "[127.0.0.1]:220$number $(cat "$work/key.pub")" >>"$work/known_hosts"
    await "ss -ltn | grep -q :220$number"
  done
  printf 'Host behind-*\n  Port 2202\n  ProxyJump h1\nHost same-home-*\n  Port 2203\nHost *\n  HostName 127.0.0.1\n  IdentityFile %s\n  UserKnownHostsFile %s\n' "$work/key" "$work/known_hosts" >>"$work/ssh_config"
  printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$work/ssh_config" >"$work/bin/ssh"
  chmod +x "$work/bin/ssh"
  PATH=$work/bin:$PATH
}

test_hosts() {
  # The program fails on h3, which cannot build its own either. The scorer fails on h4.
  touch "$work/h3/broken" "$work/h4/no-java"
  run problem.toml --seeds 1-40 --out hosts --hosts h1,h2,h3,h4,nowhere --set 'PAUSE=sleep 0.3' "$words" || fail "a run on hosts"
  [[ $(scores hosts) == "$(scores local)" ]] || fail "the scores differ from the local ones"
  grep -q 'h3 is left out.*no compiler' "$work/log" || fail "a failed build is not named"
  grep -q 'h4 is left out.*java: not found' "$work/log" || fail "a host without the scorer is not named"
  ! grep -rq made-up-secret "$work"/h? || fail "a secret was sent"
  grep -q 'nowhere is left out' "$work/log" || fail "an unreachable host is not named"
  cmp hosts/cases/0007.out local/cases/0007.out && [[ -s hosts/cases/0007.svg ]] || fail "files are missing"
  [[ -z $(find "$work" -name pwned) ]] || fail "a value was run as a command"
  rm "$work/h3/broken" "$work/h4/no-java"

  rm -r "$work/h3/.cache"
  run problem.toml --seeds 1-9 --out shared --hosts h3,same-home-1,same-home-2 "$words" || fail "hosts with one home"
  ! grep -q 'left out' "$work/log" || fail "hosts that share a home folder got in each other's way"

  run problem.toml --seeds 1-12 --out sweep --hosts h1,h2 --sweep K=1,2 "$words" || fail "a sweep"
  hosts_of() { python3 -c 'import json,sys; print(sorted((r["case"], r["host"]) for r in map(json.loads, sys.stdin)))' <"$1/results.jsonl"; }
  [[ $(hosts_of sweep/K=1) == "$(hosts_of sweep/K=2)" ]] || fail "the settings of a seed ran on two hosts"
  [[ ! -e $work/h1/builds ]] || fail "a host built a program that it could have used"

  run problem.toml --seeds 1-9 --out jumped -j 1 --hosts "$(seq -s, -f 'behind-%g' 20)" --set 'PAUSE=sleep 1' "$words" &&
    ! grep -q 'left out' "$work/log" || fail "hosts behind one jump host"

  test_tuning tuned-on-hosts h2 --hosts h1,h2

  run problem.toml --seeds 1-40 --out killed --hosts h1,h4 --set 'PAUSE=sleep 0.4' "$words" &
  await 'grep -qs \"h4\" killed/results.jsonl'
  kill -KILL "${server[4]}"
  wait $! || fail "a run with a host that dies"
  grep -q 'h4 is left out' "$work/log" || fail "a dead host is not named"
  (($(results killed) == 40)) && [[ $(scores killed) == "$(scores local)" ]] || fail "a dead host changed the results"

  for signal in INT KILL; do
    rm -rf stopped
    env --default-signal=INT "$gridwright" run problem.toml --seeds 1-9 --out stopped --hosts h1,h2 --set "$hang" "$words" >"$work/log" 2>&1 &
    await "pgrep -xf 'sleep 600' >/dev/null"
    kill -$signal $!
    wait $! 2>/dev/null || true
    await is_clean
    (($(results stopped) <= 1)) || fail "a stopped solver got a verdict"
  done
  run problem.toml --seeds 1-42 --out hosts --set 'PAUSE=sleep 0.3' "$words" && grep -q '40 recorded earlier' "$work/log" || fail "resuming with no hosts"
  run roses --seeds 1-4 --out ours --hosts h1 --time 1m && grep -q '4 accepted' "$work/log" || fail "our own solver"
  [[ $(cd "$work/h1" && ls -A) == .cache ]] || fail "files were written outside our folder"
  echo "--hosts works"
}

# Prints the time that a run takes to start, and the share of 64 slots that a solver of 1 s keeps busy.
test_bench() {
  local hosts=(--hosts 16/h1,16/h2,16/h3,16/h4 --no-build)
  seconds() { local began=$EPOCHREALTIME; run "$@" || fail "the benchmark"; awk "BEGIN { printf \"%.2f\", $EPOCHREALTIME - $began }"; }
  run problem.toml --seeds 1 --out warm "${hosts[@]}" -- sh -c 'sleep 1; echo 5' || fail "the benchmark"
  echo "one case, from start to end: $(seconds problem.toml --seeds 1 --out start --hosts h1 --no-build -- echo 5) s"
  took=$(seconds problem.toml --seeds 1-1920 --out busy "${hosts[@]}" -- sh -c 'sleep 1; echo 5')
  echo "1,920 cases of 1 s on 64 slots: $took s, so $(awk "BEGIN { print int(100 * 1920 / 64 / $took) }")% of the slots' time is busy"
}

start_slurm() {
  mkdir -p "$work/slurm/state" "$work/slurm/spool"
  mungekey --create --keyfile="$work/slurm/munge.key"
  munged --force --key-file="$work/slurm/munge.key" --socket="$work/slurm/munge.socket" \
    --pid-file="$work/slurm/munge.pid" --log-file="$work/slurm/munge.log" --seed-file="$work/slurm/munge.seed" 2>/dev/null
  export SLURM_CONF=$work/slurm/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/slurm/munge.socket
StateSaveLocation=$work/slurm/state
SlurmdSpoolDir=$work/slurm/spool
SlurmctldPidFile=$work/slurm/slurmctld.pid
SlurmdPidFile=$work/slurm/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=node Default=YES State=UP
CONF
  slurmctld -D >"$work/slurm/controller.log" 2>&1 &
  slurmd -D -N node >"$work/slurm/node.log" 2>&1 &
  disown -a
  await 'sinfo --noheader 2>/dev/null | grep -q idle'
}

test_slurm() {
  start_slurm
  is_queue_empty() { [[ -z $(squeue --noheader) ]]; }
  run problem.toml --seeds 1-40 --out slurm --slurm='--partition=main --comment="a b"' -j 4 "$words" || fail "a run on Slurm"
  [[ $(scores slurm) == "$(scores local)" ]] || fail "the scores differ from the local ones"
  grep -q '"host":"node"' slurm/results.jsonl || fail "the node is not recorded"
  ! run problem.toml --seeds 1 --slurm=--partition=none "$words" && grep -q 'invalid partition' "$work/log" || fail "a bad flag"

  test_tuning tuned-on-slurm node --slurm -j 4

  SQUEUE_PARTITION=other run problem.toml --seeds 1-6 --time 3s --out suspended --slurm -j 1 --set 'PAUSE=sleep 0.5; sleep 0.5' "$words" &
  await '(($(results suspended) > 0))'
  job=$(squeue --noheader --format %i)
  scontrol suspend "$job"
  sleep 7
  scontrol resume "$job"
  wait $! && grep -q '6 accepted' "$work/log" && ! grep -q 'only on' "$work/log" || fail "a suspended job"

  run problem.toml --seeds 1-40 --out cancelled --slurm -j 2 --set 'PAUSE=sleep 0.3' "$words" &
  await '(($(results cancelled) > 2))'
  scancel --name=gridwright
  wait $! || fail "a run whose job is cancelled"
  (($(results cancelled) == 40)) && [[ $(scores cancelled) == "$(scores local)" ]] || fail "a cancelled job changed the results"

  for signal in INT KILL; do
    rm -rf stopped
    env --default-signal=INT "$gridwright" run problem.toml --seeds 1-9 --out stopped --slurm --set "$hang" "$words" >"$work/log" 2>&1 &
    await "pgrep -xf 'sleep 600' >/dev/null"
    kill -$signal $!
    wait $! 2>/dev/null || true
    await 'is_queue_empty && is_clean'
  done
  echo "--slurm works"
}

(($#)) || set -- hosts slurm
[[ $* == slurm ]] || start_hosts
for part; do "test_$part"; done
