# shellcheck shell=bash
# Gets nvcc and hipcc on a machine with no GPU. Source it after common.sh.

# NVIDIA's own wheels. All are pinned, since ptxas refuses the output of a newer NVVM.
cuda_wheels=(nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-crt==13.0.88
    nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-nvtx==13.0.85)

# Outside the sanitizer builds' folders, so that they share one copy.
# shellcheck disable=SC2154 # common.sh sets $build.
wheel_folder=$build/cuda-wheels

# Prints the path of a vendor's compiler, looking where cmake/Toolchains.cmake does.
find_compiler() {
    local name=$1 home folders=""
    shift
    for home; do
        folders+=${home:+:$home/bin}
    done
    PATH=$PATH$folders command -v "$name"
}

# Installs what is missing, and sets toolchain_flags to the CMake arguments that select it.
provide_toolchains() {
    local nvcc=$wheel_folder/nvidia/cu13/bin/nvcc
    toolchain_flags=()
    if ! find_compiler nvcc "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /opt/cuda \
        >/dev/null; then
        [[ -x $nvcc ]] || install_wheels "$wheel_folder" "${cuda_wheels[@]}"
        toolchain_flags+=("-DTRANSOM_NVCC=$nvcc")
    fi
    # Debian's packages would clash with AMD's own ROCm.
    if ! find_compiler hipcc "${HIP_PATH:-}" "${ROCM_PATH:-}" /opt/rocm >/dev/null; then
        install_packages hipcc libamdhip64-dev
    fi
}
