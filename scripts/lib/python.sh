# shellcheck shell=bash
# Gets the Python tools, and makes a wheel. Source it after common.sh.

# shellcheck disable=SC2154 # common.sh sets $build and $root.
{
    venv=$build/venv
    requirements=$root/scripts/lib/requirements.txt
}
python=$venv/bin/python
export PIP_DISABLE_PIP_VERSION_CHECK=1

# Installs what is missing, and sets python_flags to the CMake arguments that select it.
provide_python() {
    local base=python3
    # The environment sees the system's packages, as PyPI's PyTorch is gigabytes.
    install_packages python3-dev python3-venv python3-numpy python3-torch ca-certificates
    # The tests use torch.compile, which PyTorch has from version 2 on, and which builds C++.
    if has_apt && [[ $(dpkg-query -W -f '${Version}' python3-torch 2>/dev/null) == [2-9].* ]]; then
        install_packages python3-setuptools libtorch-dev
    fi
    has_conda_compiler || ! has_apt || base=/usr/bin/python3
    # The copy is made last, so that an interrupted installation does not pass for a whole one.
    if ! cmp -s "$requirements" "$venv/requirements.txt" || [[ ! -x $python ]]; then
        say "installing the Python tools from PyPI into $venv"
        "$base" -m venv --clear --system-site-packages "$venv" || fail "could not make $venv"
        "$python" -m pip install --quiet --no-compile --requirement "$requirements" numpy ||
            fail "could not install the Python tools"
        cp "$requirements" "$venv/requirements.txt"
    fi
    # shellcheck disable=SC2034 # The scripts pass it on.
    python_flags=(-DTRANSOM_PYTHON=ON "-DPython_EXECUTABLE=$python")
}

# Usage: pack_wheel FOLDER [COMMAND]
# Packs what $build has built into a wheel in the folder, with no second build. The command gets the
# package's folder first, to amend it.
pack_wheel() (
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    cmake --install "$build" --component python --strip --prefix "$stage" >/dev/null
    "${2:-true}" "$stage/transom"
    "$python" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$1" \
        --config-settings wheel.cmake=false --config-settings wheel.platlib=true \
        --config-settings "wheel.force-include.$stage/transom=transom" "$root"
)
