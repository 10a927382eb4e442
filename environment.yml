# Builds and runs Transom with no root. CMake fetches Vulkan's headers, SPIRV-Cross, stb and the
# font, and ImGui too, as conda-forge's loads a window system.
#
#   conda env create -f environment.yml && conda activate transom && scripts/demo
name: transom
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - make
  - ninja
  # The libraries
  - fmt
  - glfw
  - glm
  - glslang
  - libboost-headers
  - libjpeg-turbo
  - libpng
  - libvulkan-loader >=1.4.357 # earlier ones do not look for drivers in the environment
  - libxcb
  - spirv-tools
  # The command and the examples
  - cli11
  - libexif
  - nlohmann_json
  - zlib
  # The tests
  - gtest
  - xorg-libx11
  - xorg-xorgproto
  # Python
  - numpy
  - pip
  - python >=3.10
  # Drawing with no GPU, and recording
  - ffmpeg
  - mesa-lavapipe
