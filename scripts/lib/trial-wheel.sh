# shellcheck shell=bash
# The trial `wheel` of scripts/try-systems.
# shellcheck disable=SC2154 # That script sets $work and $sources, and common.sh the rest.

# Usage: on_old_glibc [NAME=VALUE...] COMMAND [ARGUMENT...]
# Runs a command in $old, which has the glibc and libstdc++ of RHEL 8 and nothing else but the checkout.
on_old_glibc() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    with_privileges unshare --mount bash -euc '
        old=$1 checkout=$2
        shift 2
        mkdir -p "$old"/{proc,dev,tmp} "$old$checkout"
        mount --bind "$checkout" "$old$checkout"
        mount --rbind /proc "$old/proc"
        mount --rbind /dev "$old/dev"
        settings=()
        while [[ $1 == *=* ]]; do
            settings+=("$1")
            shift
        done
        exec env -i "${settings[@]}" "$(type -P chroot)" "$old" "$@"
    ' on_old_glibc "$old" "$root" "$@"
}

try_wheel() {
    local here=$work/wheel job=$root/tests/package/job/job.py
    local old=$here/old environment=$here/python said remedy
    unpack_debian_sources "$sources"
    with_privileges rm -rf --one-file-system "$here"
    TRANSOM_SOURCES=$sources "$root/scripts/wheel" "$here"
    "$build-wheel/tools/bin/auditwheel" show "$here"/*.whl | tr '\n' ' ' |
        grep -oE 'platform +tag: +"manylinux_2_(2[0-8]|1.)_[^"]*"'

    make_environment "$environment" python=3.10 pip
    "$environment/bin/python" -m pip install --quiet --root-user-action ignore "$here"/*.whl \
        --constraint "$requirements" pytest websocket-client

    say "on this system, whose loader comes first"
    install_packages mesa-vulkan-drivers xvfb
    "$root/tests/package/on-a-desktop" "$environment/bin/python" "$job"
    "$environment/bin/python" -B -m pytest "$root/tests/bindings/python" --machine=real-host \
        "--ignore=$root/tests/bindings/python/test_page.py"
    ! grep -rlF "$build-wheel/tools" "$environment"/lib/python3.10/site-packages/transom ||
        fail "the wheel has this machine's paths in it"
    said=$(LD_DEBUG=libs "$environment/bin/transom" info 2>&1)
    [[ $said != *fallback/libvulkan* ]] || fail "the wheel's loader came before the system's"

    say "on glibc 2.28, with no Vulkan"
    cp -a "$build-wheel"/tools/*-conda-linux-gnu/sysroot "$old"
    make_environment "$work/gcc8" libgcc-ng=8 libstdcxx-ng=8
    cp -L "$work"/gcc8/lib/{libgcc_s.so.1,libstdc++.so.6} "$old/lib64"
    rm -f "$environment"/lib/libstdc++*
    on_old_glibc "$environment/bin/python" -c 'import os
assert os.confstr("CS_GNU_LIBC_VERSION") == "glibc 2.28"'
    ! said=$(on_old_glibc "$environment/bin/python" "$job" 2>&1) || fail "it drew with no driver"
    [[ $said == *"Error: no Vulkan driver"* ]] || fail "with no driver it says: $said"

    remedy=$(sed -n 's/^ *Without root: //p' <<<"$said")
    say "after $remedy"
    # shellcheck disable=SC2317 # The remedy calls it.
    conda() { HOME=$home run_conda "$@" --quiet >&2; }
    local home=$HOME preload
    preload=$(HOME=$here && eval "$remedy" && echo "$LD_PRELOAD")
    on_old_glibc "LD_PRELOAD=$preload" "$environment/bin/python" "$job"

    say "with that driver under the wheel's loader"
    local driver=("VK_DRIVER_FILES=$here/vulkan/share/vulkan/icd.d" "LD_PRELOAD=${preload#*:}")
    on_old_glibc "${driver[@]}" "$environment/bin/python" "$job"
    on_old_glibc "${driver[@]}" "$environment/bin/transom" selftest --backend host
}
