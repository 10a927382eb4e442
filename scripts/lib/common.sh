# shellcheck shell=bash
# Installing and building, for the scripts in the folder above. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath -m "${TRANSOM_BUILD_DIR:-$root/build}")

# Debian's names. docs/building.md says what each is for.
# shellcheck disable=SC2034 # The scripts choose among these.
{
    build_packages=(g++ cmake ninja-build libvulkan-dev mesa-vulkan-drivers glslang-tools
        glslang-dev spirv-tools libspirv-cross-c-shared-dev libglfw3-dev libimgui-dev
        fonts-dejavu-core libglm-dev libfmt-dev libcli11-dev libstb-dev nlohmann-json3-dev
        libpng-dev libjpeg-dev libexif-dev libboost-dev libxcb-shm0-dev)
    test_packages=(libgtest-dev libbenchmark-dev vulkan-validationlayers xvfb libx11-dev xdotool
        ffmpeg chromium python3-matplotlib fonts-wqy-microhei gfortran libopenmpi-dev openmpi-bin
        python3-mpi4py python3-pil pkgconf)
}

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

fail() {
    say "$*"
    exit 1
}

bad_usage() {
    say "$* (see --help)"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

# Prints the comment at the top of the running script.
print_help() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

# Whether this is Debian or a derivative, where the package names above apply.
has_apt() {
    have apt-get && have dpkg-query
}

has_conda_compiler() {
    [[ -n ${CONDA_PREFIX:-} && $(type -P "${CXX:-c++}") == "$CONDA_PREFIX"/* ]]
}

# Says that packages were not installed. CMake fetches what the libraries lack, so only CI stops.
go_without() {
    [[ -z ${CI:-} ]] || fail "$*"
    say "$*; trying without"
}

# Installs those of the packages that are missing, where it can.
install_packages() {
    if has_conda_compiler; then
        return # environment.yml has them, and the system's would not mix with its compiler.
    elif ! has_apt; then
        say "this system has no apt, so nothing is installed. Wanted, by Debian's names: $*"
        return
    fi
    local package missing=() available=() as_root=()
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Abbrev}\n' "$package" 2>/dev/null) != *i\ * ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! have sudo || ! sudo true; then
            go_without "only root can run: apt-get install ${missing[*]}"
            return
        fi
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
    # One broken third-party source fails the update, though the packages may well be there.
    "${apt[@]}" update || say "apt-get update failed; trying the lists that there are"
    local offered
    offered=$(LC_ALL=C apt-cache policy "${missing[@]}" |
        awk '/^[^ ]/ { name = $1 } $1 == "Candidate:" && $2 != "(none)" { printf " %s", name }')
    for package in "${missing[@]}"; do
        if [[ $offered == *" $package:"* ]]; then
            available+=("$package")
        else
            go_without "this system has no package $package"
        fi
    done
    ((${#available[@]})) || return 0
    say "installing ${available[*]}"
    "${apt[@]}" install -y --no-install-recommends "${available[@]}" </dev/null >/dev/null ||
        fail "could not install ${available[*]}"
}

# Usage: install_wheels FOLDER REQUIREMENT...
install_wheels() {
    local folder=$1
    shift
    python3 -m pip --version &>/dev/null || install_packages python3-pip ca-certificates
    say "installing $* from PyPI into $folder"
    # The folder gets its name last, so that an interrupted download does not pass for a whole one.
    rm -rf "$folder" "$folder.part"
    python3 -m pip install --quiet --disable-pip-version-check --no-deps --only-binary :all: \
        --target "$folder.part" "$@" || fail "could not install $*"
    mv "$folder.part" "$folder"
}

# Kitware's own build, for where the system's CMake is missing or too old.
cmake_wheel=$build/cmake-wheel
[[ ! -d $cmake_wheel ]] || PATH=$cmake_wheel/cmake/data/bin:$PATH

provide_cmake() {
    local needed found=0
    needed=$(sed -n 's/^cmake_minimum_required(VERSION \(.*\))$/\1/p' "$root/CMakeLists.txt")
    ! have cmake || found=$(cmake --version | awk 'NR == 1 { print $3 }')
    if ! printf '%s\n' "$needed" "$found" | sort --check=quiet --version-sort; then
        install_wheels "$cmake_wheel" cmake==3.31.6
        PATH=$cmake_wheel/cmake/data/bin:$PATH
    fi
}

# Configures $build with the given CMake arguments. A new folder gets Ninja where there is one.
configure() {
    local generator=()
    provide_cmake
    if [[ ! -f $build/CMakeCache.txt ]] && have ninja; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$build" "${generator[@]}" "$@"
}

# Builds the given targets.
build_targets() {
    # In the environment, so that the builds of fetched libraries keep to it too.
    CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)} \
        cmake --build "$build" --target "$@"
}

# Prints the value of a CMake cache variable of $build.
cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}
