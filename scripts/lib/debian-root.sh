# shellcheck shell=bash
# Makes a bare Debian system in a folder, and runs commands in it. Source it after common.sh.
# Both need root, and use sudo if they must.

# Where the scripts keep their systems, each under the name of its suite. Git ignores it.
# shellcheck disable=SC2034,SC2154 # The scripts use it, and common.sh sets $root.
debian_roots=$(realpath -m "${TRANSOM_ROOTS_DIR:-$root/.cache/roots}")

with_privileges() {
    if ((EUID == 0)); then
        "$@"
    else
        have sudo || fail "a Debian root needs root, and there is no sudo here"
        sudo "$@"
    fi
}

# Prints the Debian mirror that apt uses here, unless TRANSOM_DEBIAN_MIRROR names another.
debian_mirror() {
    local mirror=${TRANSOM_DEBIAN_MIRROR:-}
    if [[ -z $mirror ]] && has_apt; then
        # shellcheck disable=SC2016 # apt expands it.
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    fi
    [[ -n $mirror ]] ||
        fail "apt knows no Debian mirror here: run apt-get update, or set TRANSOM_DEBIAN_MIRROR"
    printf '%s\n' "$mirror"
}

# Usage: make_debian_root SUITE FOLDER
# Makes the smallest system that has apt, unless the folder already holds one.
make_debian_root() {
    local suite=$1 folder=$2 mirror log
    # An interrupted installation leaves dpkg's journal behind, and apt then refuses to go on.
    if compgen -G "$folder/var/lib/dpkg/updates/*" >/dev/null; then
        with_privileges rm -rf --one-file-system "$folder"
    fi
    [[ ! -d $folder ]] || return 0
    install_packages debootstrap debian-archive-keyring
    mirror=$(debian_mirror) || exit
    say "making a bare Debian $suite in $folder"
    mkdir -p "$(dirname "$folder")"
    # The folder gets its name last, so that an interrupted run does not pass for a whole system.
    with_privileges rm -rf --one-file-system "$folder.part"
    log=$(with_privileges unshare --mount \
        debootstrap --variant=minbase "$suite" "$folder.part" "$mirror" 2>&1) ||
        fail "debootstrap failed: $(tail -n 5 <<<"$log")"
    # The system can be made again, so dpkg need not wait for the disk. It starts no services.
    put_in_root "$folder.part" /etc/dpkg/dpkg.cfg.d/unsafe-io <<<force-unsafe-io
    put_in_root "$folder.part" /usr/sbin/policy-rc.d 755 <<<$'#!/bin/sh\nexit 101'
    with_privileges mv "$folder.part" "$folder"
}

# Usage: put_in_root FOLDER PATH [MODE] <CONTENT
put_in_root() {
    with_privileges install -D -m "${3:-644}" /dev/stdin "$1$2"
}

# Gives a system this machine's name servers, certificates, and download settings for apt and pip.
share_network_settings() {
    local folder=$1 file
    for file in /etc/resolv.conf /etc/hosts /etc/pip.conf; do
        [[ ! -f $file ]] || with_privileges cp --remove-destination "$file" "$folder$file"
    done
    # Installing ca-certificates rewrites the usual bundle, so this one has a name of its own.
    file=${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}
    [[ ! -f $file ]] || put_in_root "$folder" "$host_certificates" <"$file"
    {
        ! has_apt || apt-config dump | grep -E '^Acquire::(https?::|Check-)' || true
        printf 'Acquire::https::CaInfo "%s";\n' "$host_certificates"
    } | put_in_root "$folder" /etc/apt/apt.conf.d/90host
}
host_certificates=/etc/ssl/host-certificates.crt

# Usage: in_debian_root FOLDER [NAME=VALUE...] COMMAND [ARGUMENT...]
# Runs a command in the checkout, which has the same path there as here. The scripts build in the
# system's own /build. Of the environment, only proxies, pip's index and the job counts carry over.
# The mounts and the processes are in namespaces of their own, and end with the command.
in_debian_root() {
    local folder=$1 name
    shift
    local environment=(PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root
        LANG=C.UTF-8 TRANSOM_BUILD_DIR=/build
        "SSL_CERT_FILE=$host_certificates" "PIP_CERT=$host_certificates")
    for name in CI TERM CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL {http,https,no}_proxy \
        {HTTP,HTTPS,NO}_PROXY PIP_{INDEX_URL,EXTRA_INDEX_URL,DEFAULT_TIMEOUT}; do
        [[ -z ${!name:-} ]] || environment+=("$name=${!name}")
    done
    share_network_settings "$folder"
    # shellcheck disable=SC2016 # The inner shell expands them.
    with_privileges unshare --mount --pid --fork --kill-child bash -euc '
        folder=$1 checkout=$2
        shift 2
        mkdir -p "$folder$checkout"
        mount --bind "$checkout" "$folder$checkout"
        mount -t proc proc "$folder/proc"
        mount --rbind /sys "$folder/sys"
        mount --rbind /dev "$folder/dev"
        # This shell stays, as the first process of the namespace, to reap orphans.
        chroot "$folder" /usr/bin/env -i -C "$checkout" "$@" || exit
    ' in_debian_root "$folder" "$root" "${environment[@]}" "$@"
}
