# shellcheck shell=sh
# The agent container's command. It runs the sidecar's numbered steps and holds no policy.
control=$1/control output=$1/output step=0

# Only the sidecar masks secrets, so this container keeps no log.
exec </dev/null >/dev/null 2>&1

oom_kills() {
  for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
    [ -r "$file" ] || continue
    while read -r name count; do
      [ "$name" != oom_kill ] || { echo "$count" && return; }
    done <"$file"
  done
  echo 0
}

start() {
  step=$((step + 1))
  (
    sh "$control/$step.sh" >"$output/$step.out" 2>"$output/$step.err" 3<&- &
    echo $! >"$output/$step.pid"
    wait $!
    echo "$? $(oom_kills)" >"$output/$step.exit"
  ) &
}

running() {
  [ "$step" -gt 0 ] && [ ! -s "$output/$step.exit" ]
}

# SIGINT makes the CLI print its cost, but it misses one that comes in its first moments.
stop() {
  for signal in INT INT TERM KILL; do
    running || return 0
    read -r pid <"$output/$step.pid" && kill -s "$signal" "$pid"
    sleep 1
  done
}

# Exit 0 would make a deleted pod "Succeeded".
trap 'echo >"$output/terminating"; stop; echo >"$output/terminated"; exit 143' TERM INT

until [ -p "$control/wake" ]; do sleep 0.1 || sleep 1; done
exec 3<>"$control/wake"
while :; do
  if [ -f "$control/finish.sh" ]; then
    # shellcheck source=/dev/null
    . "$control/finish.sh"
  elif [ -f "$control/$((step + 1)).sh" ]; then
    start
  elif [ -f "$control/$step.stop" ] && running; then
    stop
  else
    read -r _ <&3
  fi
done
