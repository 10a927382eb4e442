# shellcheck shell=bash
# Gets the releases of cmake/Releases.cmake from Debian's source packages, to try the build that
# fetches them where their own hosts are out of reach. Source it after common.sh and
# debian-root.sh.

# The folder that CMake looks for, and the archive in Debian's pool.
declare -A debian_sources=(
    [vulkan-headers-1.4.309.0]=v/vulkan-loader/vulkan-loader_1.4.309.0.orig.tar.xz
    [glslang-1.4.309.0]=g/glslang/glslang_15.1.0+1.4.309.0.orig.tar.gz
    [spirv-headers-1.4.309.0]=s/spirv-headers/spirv-headers_1.6.1+1.4.309.0.orig.tar.gz
    [spirv-tools-1.4.309.0]=s/spirv-tools/spirv-tools_2025.1~rc1.orig.tar.gz
    [spirv-cross-1.4.304.1]=s/spirv-cross/spirv-cross_2021.01.15+1.4.304.1.orig.tar.gz
    [imgui-1.90.1]=i/imgui/imgui_1.90.1+ds.orig.tar.xz
    [dejavu-2.37]=f/fonts-dejavu/fonts-dejavu_2.37.orig.tar.bz2
    [stb-8b5f1f3]=libs/libstb/libstb_0.0~git20220908.8b5f1f3+ds.orig.tar.xz
    [glm-0.9.9.8]=g/glm/glm_0.9.9.8+ds.orig.tar.xz
    [fmt-10.1.1]=f/fmtlib/fmtlib_10.1.1+ds1.orig.tar.gz
    [boost-1.83.0]=b/boost1.83/boost1.83_1.83.0.orig.tar.xz
    [libjpeg-turbo-2.1.5]=libj/libjpeg-turbo/libjpeg-turbo_2.1.5.orig.tar.gz
    [libpng-1.6.48]=libp/libpng1.6/libpng1.6_1.6.48.orig.tar.gz
    [zlib-1.3.1]=z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz
    [glfw-3.4]=g/glfw3/glfw3_3.4.orig.tar.gz
    [libxcb-1.17.0]=libx/libxcb/libxcb_1.17.0.orig.tar.gz
    [xcb-proto-1.17.0]=x/xcb-proto/xcb-proto_1.17.0.orig.tar.gz
    [cli11-2.4.1]=c/cli11/cli11_2.4.1+ds.orig.tar.xz
    [nlohmann-json-3.11.3]=n/nlohmann-json3/nlohmann-json3_3.11.3.orig.tar.gz
)

# Fills a folder for TRANSOM_SOURCES.
unpack_debian_sources() {
    local folder=$1 name part mirror
    install_packages curl xz-utils bzip2 fonts-dejavu-core
    mirror=$(debian_mirror)
    for name in "${!debian_sources[@]}"; do
        [[ ! -d $folder/$name ]] || continue
        part=$folder/$name.part
        rm -rf "$part" && mkdir -p "$part/top"
        curl --fail --silent --show-error --location --output "$part/archive" \
            "${mirror%/}/pool/main/${debian_sources[$name]}" || fail "could not download $name"
        tar -xf "$part/archive" -C "$part/top" --strip-components 1 --no-same-owner
        case $name in
        vulkan-headers-*) mv "$part/top/vulkan-headers" "$folder/$name" ;;
        # The source package has only the outlines.
        dejavu-*)
            install -D -t "$part/top/ttf" /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
            ;;&
        *) mv "$part/top" "$folder/$name" ;;
        esac
        rm -rf "$part"
    done
}
