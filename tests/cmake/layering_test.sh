#!/usr/bin/env bash
# Usage: layering_test.sh CMAKE
#
# Plants one include at a time in a small tree, and checks what cmake/Layering.cmake says of it.
set -euo pipefail
cmake=$1
check=$(dirname "$(realpath "$0")")/../../cmake/Layering.cmake
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

for header in base/low.hpp present/layers/{common,image,mesh}/layer.hpp present/viewer/high.hpp \
    bench/rounds.hpp cli/{benchmark,commands}.hpp; do
    install -D /dev/null "$tree/$header"
done

# Usage: expect allowed|refused FILE INCLUDED [TEXT]
expect() {
    local outcome=allowed said
    install -D /dev/stdin "$tree/$2" <<<"#include $3"
    said=$("$cmake" "-DROOT=$tree" -P "$check" 2>&1) || outcome=refused
    rm "$tree/$2"
    if [[ $outcome != "$1" || $(tr -s '\n ' ' ' <<<"$said") != *"${4:-}"* ]]; then
        echo "$3 in $2 is $outcome, and should be $1 with \"${4:-}\": $said" >&2
        exit 1
    fi
}

expect allowed present/viewer/a.cpp '"base/low.hpp"'
expect allowed base/a.cpp '<vector>'
expect allowed present/layers/image/a.frag '"../common/layer.hpp"'
expect allowed bench/a.cpp '"cli/benchmark.hpp"'

upwards="base/a.cpp includes present/viewer/high.hpp"
expect refused base/a.cpp '"present/viewer/high.hpp"' "$upwards"
expect refused base/a.cpp '<present/viewer/high.hpp>' "$upwards"
expect refused base/a.cpp '"../present/viewer/high.hpp"' "$upwards"
expect refused base/a.cpp '"base/../present/viewer/high.hpp"' "$upwards"
expect refused present/layers/image/a.cpp '"present/layers/mesh/layer.hpp"' "image/ may not use"
expect refused present/layers/mesh/a.vert '"../image/layer.hpp"' "mesh/ may not use"
expect refused cli/a.cpp '"bench/rounds.hpp"' "cli/ may not use"
expect refused bench/a.cpp '"cli/commands.hpp"' "bench/ may not use"
expect refused present/unlisted/a.cpp '<vector>' "present/unlisted/a.cpp is in no folder"
