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
        ffmpeg chromium)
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

# Installs those of the packages that are missing. Elsewhere it lists them, and lets the build try.
install_packages() {
    if ! has_apt; then
        say "this system has no apt, so nothing is installed. Needed, by Debian's names: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Abbrev}\n' "$package" 2>/dev/null) != *i\ * ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        have sudo || fail "there is no sudo here; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
    # One broken third-party source fails the update, though the packages may well be there.
    "${apt[@]}" update || say "apt-get update failed; trying the lists that there are"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
        fail "could not install ${missing[*]}"
}

# Configures $build with the given CMake arguments. A new folder gets Ninja where there is one.
configure() {
    local generator=()
    if [[ ! -f $build/CMakeCache.txt ]] && have ninja; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$build" "${generator[@]}" "$@"
}

# Builds the given targets.
build_targets() {
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}

# Prints the value of a CMake cache variable of $build.
cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}
