#!/usr/bin/env bash
# Usage: bundle_test.sh BUILD_FOLDER
#
# The bundle's `run` while the CUDA stand-in hangs and crashes under it. Each case has a small bundle
# of the build's programs. They run side by side, as most of their time goes on waiting.
# shellcheck disable=SC2317 # The cases are called by name.
set -uo pipefail
build=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export LD_LIBRARY_PATH=$build/test-drivers/cuda${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export VK_LAYER_PATH=$build/test-drivers/layer VK_INSTANCE_LAYERS=VK_LAYER_TRANSOM_rig
export NODEVICE_SELECT=1 PYTHON=no-python
# Only the shared transport calls the first, and every transport the second.
shared_call=cuSignalExternalSemaphoresAsync
common_call=cuMemsetD32Async

# program NAME: a script in the bundle, from the standard input.
program() {
    { echo '#!/usr/bin/env bash' && cat; } >"$here/bin/$1"
    chmod +x "$here/bin/$1"
}

# Makes the bundle of the case that calls it. cli_test.cpp covers the selftest and the benchmarks,
# so here they are cut down.
prepare() {
    here=$work/${FUNCNAME[1]}
    results=$here/transom-results
    export RIG_ACCIDENTS=$here/accidents TMPDIR=$here
    mkdir -p "$here/bin" "$RIG_ACCIDENTS"
    cp "$root/scripts/lib/bundle-run" "$here/run"
    cp "$root"/scripts/lib/bundle-*.sh "$here"
    program transom <<END
case \$1 in
selftest) exec "$build/bin/transom" "\$@" --backend cuda ;;
bench) exec "$build/bin/transom" "\$@" --only handoff_scaling latency ;;
*) exec "$build/bin/transom" "\$@" ;;
esac
END
    program interop_tests <<END
GTEST_FILTER='Lifetime.AFrameOutlives*:Lifetime.DroppingAnArray*' \
    exec "$build/bin/interop_tests" "\$@" --machine=cuda
END
    program kernel_test_samples_host <<END
GTEST_FILTER='Launch*' exec "$build/bin/kernel_test_samples_host" "\$@"
END
    local name
    for name in {present,job,layer,shader,example,slot_table}_tests bench_calls \
        kernel_test_{host,cuda,samples_cuda}; do
        program "$name" <<<'echo "left out of this bundle"; exit 77'
    done
}

fail() {
    echo "FAILED: ${here##*/}: $*"
    tail -n 40 "$results"/{summary.txt,tests.txt,*.jsonl}
    exit 1
}

# expect COUNT FILE PATTERN: that many lines match, or with "some", at least one.
expect() {
    local found
    found=$(grep -scE -- "$3" "$results/$2")
    [[ $1 == "$found" || ($1 == some && ${found:-0} -gt 0) ]] ||
        fail "$2 has ${found:-no} lines like '$3', and should have $1"
}

# await FILE PATTERN
await() {
    until grep -qsE -- "$2" "$results/$1"; do
        ((SECONDS < 120)) || fail "$1 never had a line like '$2'"
        sleep 0.05
    done
}

# Prints the live processes of a session.
members() {
    cat /proc/[0-9]*/stat 2>/dev/null |
        awk -v session="$1" '{ pid = $1; sub(/.*\) /, "") } $4 == session && $1 != "Z" { print pid }'
}

a_hang_and_a_crash_cost_a_test_each_and_a_kill_keeps_the_rest() {
    prepare
    touch "$RIG_ACCIDENTS/$common_call".{hang,crash}
    setsid "$here/run" --quick --timeout 8 "$here" >/dev/null &
    local run=$! left
    await selftest.jsonl '"check":"texture"'
    while left=$(members "$run") && [[ -n $left ]]; do
        # shellcheck disable=SC2086 # One word for each process.
        kill -KILL $left
    done 2>/dev/null
    expect 0 summary.txt 'finished after|selftest'
    expect 1 tests.txt '^interop_tests Lifetime.* FAIL \(hung\)'
    expect 1 tests.txt '^interop_tests Lifetime.* FAIL \(crashed: SIGSEGV\)'
    expect 10 tests.txt '^interop_tests Lifetime.* pass'
    expect 1 summary.txt '^interop_tests .* 10 passed, 0 skipped, 2 failed, 0 to run'
    expect some selftest.jsonl '"check":"pattern","status":"pass"'
    expect some log.txt 'Stand-in GPU'
}

a_broken_transport_leaves_the_others_tested_and_measured() {
    prepare
    touch "$RIG_ACCIDENTS/$shared_call.crash-always"
    "$here/run" --quick "$here" >/dev/null && fail "the run passed"
    expect 4 tests.txt '/shared_.* FAIL \(crashed'
    expect 8 tests.txt '/(relayed|staged)_.* pass'
    expect 0 selftest.jsonl '"shared".*"pass"'
    expect 4 selftest.jsonl '"check":"teardown","status":"pass"'
    expect 2 bench.jsonl '"ratio":.*"transport":"relayed"'
    expect 1 summary.txt '^kernel_test_samples_host .* [1-9][0-9]* passed, .* 0 failed, 0 to run'
    expect 1 summary.txt 'finished after'
}

with_no_vulkan_the_kernels_are_tested_and_the_loader_is_heard() {
    prepare
    # It stands for the CUDA kernels' tests, which the stand-in cannot run.
    cp "$here"/bin/kernel_test_samples_{host,cuda}
    VK_DRIVER_FILES=/nonexistent.json "$here/run" "$here" >/dev/null && fail "the run passed"
    expect 1 summary.txt '^info .* FAIL'
    expect some log.txt 'ERROR.*/nonexistent.json'
    expect some tests.txt '^kernel_test_samples_cuda .* pass'
}

when_all_hangs_the_run_ends_in_time_and_starves_nothing() {
    prepare
    touch "$RIG_ACCIDENTS/$common_call.hang-always"
    program slot_table_tests <<<'exit 0'
    local start=$SECONDS
    setsid "$here/run" --quick --seconds 25 "$here" >/dev/null &
    local run=$!
    wait "$run" && fail "the run passed"
    ((SECONDS - start <= 28)) || fail "it took $((SECONDS - start)) s"
    expect 1 summary.txt '^interop_tests .* FAIL \(out of time\)'
    expect some log.txt '^==== selftest_shared'
    expect some log.txt '^==== bench '
    expect 1 summary.txt '^slot_table_tests .* pass'
    sleep 1
    [[ -z $(members "$run") ]] || fail "it left processes behind"
}

what_overruns_its_share_goes_on_after_the_others() {
    prepare
    touch "$RIG_ACCIDENTS/$common_call.hang"
    # The second benchmark hangs too, the first time.
    program transom <<END
[[ \$1 != selftest ]] || exit 77
[[ \$1 == bench ]] || exec "$build/bin/transom" "\$@"
mkdir "$here/once" && touch "$RIG_ACCIDENTS/$common_call.hang"
exec "$build/bin/transom" "\$@" --only handoff_scaling latency
END
    "$here/run" --quick --seconds 36 "$here" >/dev/null || fail "the run failed"
    expect 1 summary.txt '^interop_tests .* [1-9][0-9]* to run'
    expect 12 tests.txt '^interop_tests .* pass'
    expect 2 log.txt '^==== bench '
    expect 1 bench.jsonl '"handoff_scaling".*"ratio"'
    expect 1 bench.jsonl '"latency".*"ratio"'
}

cases=()
for name in a_hang_and_a_crash_cost_a_test_each_and_a_kill_keeps_the_rest \
    a_broken_transport_leaves_the_others_tested_and_measured \
    with_no_vulkan_the_kernels_are_tested_and_the_loader_is_heard \
    when_all_hangs_the_run_ends_in_time_and_starves_nothing \
    what_overruns_its_share_goes_on_after_the_others; do
    ("$name" && echo "passed after $SECONDS s: $name") &
    cases+=("$!")
done
status=0
for process in "${cases[@]}"; do
    wait "$process" || status=1
done
exit "$status"
