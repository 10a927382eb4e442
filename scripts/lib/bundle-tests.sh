# shellcheck shell=bash
# shellcheck disable=SC2154 # The bundle's `run` and bundle-steps.sh set the other variables.
# Runs a suite of tests so that a hang or a crash costs one of them. Source it.
#
# Opening a GPU takes longer than most tests, so many tests share a process. The script follows its
# output, in which each test announces its start and its end. If a test is late or the process dies,
# that test fails, and a new process takes the rest.
#
# The tests are dealt into lanes that run side by side. Each transport has a lane of its own, so one
# that always hangs holds up no other. A lane is a file of the names that have yet to be run.

# For each kind of suite, `list_KIND SUITE SECONDS` prints the tests' names, and
# `start_KIND SUITE LANE` runs those of a lane until the deadline.

list_gtest() {
    bounded "$2" "$top/bin/$1" "--machine=real-$backend" --gtest_list_tests >"$scratch/output" ||
        return
    awk '/^[^ ]+\.( |$)/ { suite = $1 } /^  [^ ]/ && suite { print suite $1 }' "$scratch/output" |
        sed /DISABLED_/d
}

start_gtest() {
    bounded $((deadline - SECONDS)) "$top/bin/$1" "--machine=real-$backend" --gtest_color=no \
        "--gtest_filter=$(paste -sd: "$2")"
}

# The first test of each fixture.
list_sample() {
    list_gtest "$@" | awk -F. '!seen[$1]++'
}

start_sample() {
    start_gtest "$@"
}

# run_pytest SECONDS ARGUMENT...
run_pytest() {
    bounded "$1" "${in_python[@]}" -m pytest -p bundle_pytest "$top/python/tests/bindings/python" \
        "--machine=real-$backend" "--drivers=$top/test-drivers" "${@:2}"
}

list_pytest() {
    run_pytest "$2" --collect-only >"$scratch/output" && sed -n '/^tests.*::/p' "$scratch/output"
}

start_pytest() {
    BUNDLE_LANE=$2 run_pytest $((deadline - SECONDS))
}

# record SUITE NAME SECONDS VERDICT OUTPUT_FILE
record() {
    printf '%s %s %d s: %s\n' "${@:1:4}" >>"$results/tests.txt"
    if [[ $4 == FAIL* ]]; then
        note "$1 $2" "$3" "$4"
        log "$1 $2" 8192 <"$5"
    fi
}

# follow SUITE SECONDS KIND LANE: runs one process, and takes each test that it ends off the lane.
follow() {
    local suite=$1 seconds=$2 lane=$4 output=$4.output
    local pipe shell line name='' start=$SECONDS ending='' has_begun=0 left verdict
    exec {pipe}< <("start_$3" "$suite" "$lane"; printf '\n[ EXIT ] %d\n' "$?")
    shell=$!
    conclude() {
        record "$suite" "$name" $((SECONDS - start)) "$1" "$output"
        grep -vxF -- "$name" "$lane" >"$lane.rest"
        mv "$lane.rest" "$lane"
        name='' start=$SECONDS
        : >"$output"
    }
    : >"$output"
    while [[ -z $ending ]]; do
        # $SECONDS counts whole seconds, hence the one more.
        left=$((start + seconds + 1 - SECONDS))
        if ((left <= 0)) || ! IFS= read -r -t "$left" -u "$pipe" line; then
            ending=hung
            stop "$shell"
            break
        fi
        case $line in
        '[ EXIT ] '*) ending=${line##* } ;;
        *'[ RUN      ] '*) name=${line#*'[ RUN      ] '} start=$SECONDS has_begun=1 ;;
        *'[       OK ] '*) [[ -z $name ]] || conclude "$(verdict 0 "$output")" ;;
        *'[  FAILED  ] '*) [[ -z $name ]] || conclude FAIL ;;
        *'[  SKIPPED ] '*)
            [[ -z $name ]] || conclude "skip ($(grep . "$output" | tail -n 1))"
            ;;
        *) printf '%s\n' "$line" >>"$output" ;;
        esac
    done
    exec {pipe}<&-

    # A test that the deadline cut short stays on the lane.
    [[ $ending != "$killed" ]] || ((SECONDS < deadline)) || return 0
    if [[ $ending == hung ]]; then
        verdict="FAIL (hung)"
    else
        verdict=$(verdict "$ending" "$output")
    fi
    if [[ -n $name ]]; then
        [[ $verdict == FAIL* ]] || verdict="FAIL (the process exited)"
        conclude "$verdict"
    elif ((!has_begun)); then
        # Another process would fare no better.
        [[ $verdict != pass ]] || verdict="FAIL (no test ran)"
        record "$suite" "(start of $(wc -l <"$lane") tests)" $((SECONDS - start)) "$verdict" "$output"
        : >"$lane"
    elif [[ $verdict == FAIL* && $ending != 1 ]]; then
        # Status 1 only repeats that a test has failed.
        record "$suite" "(exit)" $((SECONDS - start)) "$verdict" "$output"
    fi
}

# deal FOLDER: makes lanes of the names on the standard input.
deal() {
    awk -v folder="$1" -v others=$(($(nproc) >= 8 ? 3 : 1)) '{
        lane = match($0, /\/(shared|relayed|staged)/) ? substr($0, RSTART + 1, RLENGTH - 1) \
                                                      : dealt++ % others
        print > (folder "/" lane ".lane")
    }'
}

# each_test SUITE SECONDS KIND: a task that gives each test that long.
each_test() {
    local suite=$1 folder=$scratch/$1 start=$SECONDS lane status left word tally=''
    if [[ ! -d $folder ]]; then
        left=$((deadline - SECONDS))
        "list_$3" "$suite" $((left < $2 ? left : $2)) >"$scratch/names"
        status=$?
        ((status != killed || SECONDS < deadline)) || return "$unfinished"
        if ((status != 0)); then
            log "$suite" <"$scratch/output"
            word=$(verdict "$status" "$scratch/output")
            ((status != killed || SECONDS - start < $2)) || word="FAIL (hung)"
            note "$suite" $((SECONDS - start)) "$word"
            return 0
        elif [[ ! -s $scratch/names ]]; then
            note "$suite" $((SECONDS - start)) "skip (no test is selected)"
            return 0
        fi
        mkdir "$folder"
        deal "$folder" <"$scratch/names"
    fi
    ((SECONDS < deadline)) || return "$unfinished"
    for lane in "$folder"/*.lane; do
        while [[ -s $lane ]] && ((SECONDS < deadline)); do
            follow "$suite" "$2" "$3" "$lane"
        done &
    done
    wait

    touch "$results/tests.txt"
    for word in pass:passed skip:skipped FAIL:failed; do
        tally+="$(grep -c "^$suite .* s: ${word%:*}" "$results/tests.txt") ${word#*:}, "
    done
    left=$(cat "$folder"/*.lane | wc -l)
    note "$suite" $((SECONDS - start)) "$tally$left to run"
    ((left == 0)) || return "$unfinished"
}
