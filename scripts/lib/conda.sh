# shellcheck shell=bash
# Makes environments from conda-forge. Source it after common.sh.

# conda-forge's name for this machine.
# shellcheck disable=SC2034 # The scripts name packages by it.
conda_platform=linux-$(uname -m | sed s/x86_64/64/)

# Runs whichever of conda and its kin there is.
run_conda() {
    local program
    for program in micromamba mamba conda; do
        if program=$(type -P "$program"); then
            "$program" "$@"
            return
        fi
    done
    fail "this needs micromamba, mamba or conda; see https://conda-forge.org/download"
}

# Usage: make_environment FOLDER PACKAGE...
make_environment() {
    local folder=$1
    shift
    # The list is written last, so that an interrupted installation does not pass for a whole one.
    [[ ! -f $folder/packages.txt || $(<"$folder/packages.txt") != "$*" ]] || return 0
    say "installing $* from conda-forge into $folder"
    rm -rf "$folder"
    run_conda create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
        "$@" >&2 || fail "could not make $folder"
    echo "$*" >"$folder/packages.txt"
}
