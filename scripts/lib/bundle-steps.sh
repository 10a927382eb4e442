# shellcheck shell=bash
# shellcheck disable=SC2154 # The bundle's `run` sets $results, $scratch, $total and $planned.
# How the bundle's `run` shares out its time, bounds each program and keeps the results. Source it.
#
# The run is a list of tasks, each with a share of the time. A task that reaches the end of its
# share is stopped and deferred. When all have had their turn, the deferred ones get what is left.

# The value of $SECONDS at which the present task must stop.
deadline=0
allowed=0
deferred=()
# What a task returns if it was stopped at the deadline, and should be called again.
unfinished=75
# The status of a program that `bounded` or `stop` has killed.
killed=137

summarise() {
    echo "$*" | tee -a "$results/summary.txt"
}

# note NAME SECONDS VERDICT
note() {
    summarise "$(printf '%-28s %4d s  %s' "$@")"
}

# log TITLE [BYTES]: adds the standard input to the log, less its middle if it is too long.
log() {
    local entry=$scratch/entry.$BASHPID half=$((${2:-262144} / 2))
    cat >"$entry.whole"
    {
        printf '\n==== %s (at %d s)\n' "$1" "$SECONDS"
        if (($(wc -c <"$entry.whole") > 2 * half)); then
            head -c "$half" "$entry.whole"
            printf '\n[...]\n'
            tail -c "$half" "$entry.whole"
        else
            cat "$entry.whole"
        fi
    } >"$entry"
    # In one piece, as several tests may end at once.
    cat "$entry" >>"$results/log.txt"
}

# bounded SECONDS COMMAND...: runs it with both outputs on the standard one, and then kills all that
# it started. It never waits for a killed process, which may be stuck in the kernel.
bounded() {
    local seconds=$1 shell=$BASHPID status
    shift
    ((seconds > 0)) || return "$killed"
    {
        # timeout leads a new process group, and its signal goes to all of that, itself included.
        timeout --signal=KILL "$seconds" "$@" </dev/null 2>&1 &
        echo "$!" >"$scratch/running/$shell"
        wait "$!"
        status=$?
        stop "$shell"
    } 2>/dev/null
    return "$status"
}

# stop SHELL: kills what the shell with that process id runs under `bounded`.
stop() {
    local group
    read -r group <"$scratch/running/$1" && kill -KILL -- "-$group"
    rm -f "$scratch/running/$1"
} 2>/dev/null

stop_all() {
    local file
    # shellcheck disable=SC2046 # One word for each job.
    kill $(jobs -p) 2>/dev/null
    for file in "$scratch"/running/*; do
        stop "${file##*/}"
    done
}

# verdict STATUS OUTPUT_FILE
verdict() {
    if (($1 > 128)); then
        echo "FAIL (crashed: SIG$(kill -l "$1" 2>/dev/null))"
    elif (($1 != 0 && $1 != 77)); then
        echo "FAIL (status $1)"
    elif grep -qE 'Validation (Error|Warning)' "$2"; then
        echo "FAIL (validation)"
    elif (($1 == 77)); then
        echo "skip ($(tail -n 1 "$2"))"
    else
        echo pass
    fi
}

# step NAME SECONDS COMMAND...: a task that is one program. Its output stays in $scratch/output.
step() {
    local name=$1 own=$2 start=$SECONDS seconds=$((deadline - SECONDS)) status
    shift 2
    : >"$scratch/output"
    ((seconds > 0)) || return "$unfinished"
    ((seconds < own)) || seconds=$own
    bounded "$seconds" "$@" >"$scratch/output"
    status=$?
    log "$name" <"$scratch/output"
    if ((status != killed || SECONDS - start < seconds)); then
        note "$name" $((SECONDS - start)) "$(verdict "$status" "$scratch/output")"
    elif ((seconds == own)); then
        note "$name" "$own" "FAIL (hung)"
    else
        return "$unfinished"
    fi
    return 0
}

# allow SECONDS: begins the next share, which is that long in a run of the planned length.
allow() {
    allowed=$((allowed + $1))
    deadline=$((allowed * total / planned))
}

# task FUNCTION NAME ARGUMENT...
task() {
    "$@"
    (($? != unfinished)) || deferred+=("$(printf '%q ' "$@")")
}

# finish_deferred SECONDS: shares what time is left among the deferred tasks, in their order. No
# turn is shorter than SECONDS while there is that much, so that it can get past a hang.
finish_deferred() {
    local due index turn name
    while ((${#deferred[@]} > 0 && SECONDS < total)); do
        due=("${deferred[@]}") deferred=()
        for index in "${!due[@]}"; do
            turn=$(((total - SECONDS) / (${#due[@]} - index)))
            deadline=$((SECONDS + (turn > $1 ? turn : $1)))
            ((deadline < total)) || deadline=$total
            eval "task ${due[index]}"
        done
    done
    for index in "${!deferred[@]}"; do
        read -r _ name _ <<<"${deferred[index]}"
        note "$name" 0 "FAIL (out of time)"
    done
}
