# shellcheck shell=bash
# Source it after common.sh.

# Runs the function try_NAME for each name, in a subshell, and fails at the end if any did.
run_trials() {
    local trial start status failed=()
    for trial; do
        start=$SECONDS
        # As the condition of an `if`, the subshell would go on after an error.
        set +e
        (
            set -e
            before_trial
            "try_$trial"
        )
        status=$?
        set -e
        if ((status == 0)); then
            say "$trial works, after $((SECONDS - start)) s"
        else
            failed+=("$trial")
        fi
    done
    ((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
}

# A script can define its own.
before_trial() {
    :
}
