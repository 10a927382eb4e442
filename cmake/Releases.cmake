# The releases that are fetched where the system lacks a library. Most are those of Debian 13, which
# CI builds with. scripts/lib/debian-sources.sh names the same ones.
set(github https://github.com)
set(khronos ${github}/KhronosGroup)
set(tags archive/refs/tags)

transom_pin(vulkan-headers 1.4.309.0 LICENCES LICENSE.md
    URL ${khronos}/Vulkan-Headers/${tags}/vulkan-sdk-1.4.309.0.tar.gz
    SHA256 2bc1b4127950badc80212abf1edfa5c3b5032f3425edf37255863ba7592c1969)
transom_pin(glslang 1.4.309.0 LICENCES LICENSE.txt
    URL ${khronos}/glslang/${tags}/vulkan-sdk-1.4.309.0.tar.gz
    SHA256 0637ee88ce58a998e4bd9cb76f73f3a8aeadb56f0826faf0dd369710edc263eb)
transom_pin(spirv-headers 1.4.309.0 LICENCES LICENSE
    URL ${khronos}/SPIRV-Headers/${tags}/vulkan-sdk-1.4.309.0.tar.gz
    SHA256 a96f8b4f2dfb18f7432e5c523e220ab0075372a9509e0c25fbff21c76af0de7c)
transom_pin(spirv-tools 1.4.309.0 LICENCES LICENSE
    URL ${khronos}/SPIRV-Tools/${tags}/vulkan-sdk-1.4.309.0.tar.gz
    SHA256 6b8577054c575573ead3ad71cb6a2c0b3397b64c746cc3c99e48cc5e324c1b55)
transom_pin(spirv-cross 1.4.304.1 LICENCES LICENSE
    URL ${khronos}/SPIRV-Cross/${tags}/vulkan-sdk-1.4.304.1.tar.gz
    SHA256 bd3614abfc83a52760e667536c945b6e136ab013efca72918f222403da081cab)
transom_pin(imgui 1.90.1 LICENCES LICENSE.txt
    URL ${github}/ocornut/imgui/archive/v1.90.1.tar.gz
    SHA256 21dcc985bb2ae8fe48047c86135dbc438d6980a8f2e08babbda5be820592f282)
transom_pin(dejavu 2.37 LICENCES LICENSE
    URL ${github}/dejavu-fonts/dejavu-fonts/releases/download/version_2_37/dejavu-fonts-ttf-2.37.tar.bz2
    SHA256 fa9ca4d13871dd122f61258a80d01751d603b4d3ee14095d65453b4e846e17d7)
transom_pin(stb 8b5f1f3 LICENCES LICENSE
    URL ${github}/nothings/stb/archive/8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55.zip
    SHA256 93a16ee3e866e719feec459f6f132cce932c5ec751eb38e3ec1975f911353d2e)
transom_pin(glm 0.9.9.8 LICENCES copying.txt
    URL ${github}/g-truc/glm/releases/download/0.9.9.8/glm-0.9.9.8.zip
    SHA256 37e2a3d62ea3322e43593c34bae29f57e3e251ea89f4067506c94043769ade4c)
transom_pin(fmt 10.1.1 LICENCES LICENSE.rst
    URL ${github}/fmtlib/fmt/releases/download/10.1.1/fmt-10.1.1.zip
    SHA256 b84e58a310c9b50196cda48d5678d5fa0849bca19e5fdba6b684f0ee93ed9d1b)
transom_pin(boost 1.83.0 LICENCES LICENSE_1_0.txt ONLY */include/* */LICENSE_1_0.txt
    URL ${github}/boostorg/boost/releases/download/boost-1.83.0/boost-1.83.0.tar.xz
    SHA256 c5a0688e1f0c05f354bbd0b32244d36085d9ffc9f932e8a18983a9908096f614)
transom_pin(libjpeg-turbo 2.1.5 LICENCES LICENSE.md README.ijg
    URL ${github}/libjpeg-turbo/libjpeg-turbo/${tags}/2.1.5.tar.gz
    SHA256 254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c)
transom_pin(libpng 1.6.48 LICENCES LICENSE
    URL ${github}/pnggroup/libpng/${tags}/v1.6.48.tar.gz
    SHA256 b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0)
transom_pin(zlib 1.3.1 LICENCES LICENSE
    URL ${github}/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
    SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)
transom_pin(glfw 3.4 LICENCES LICENSE.md
    URL ${github}/glfw/glfw/${tags}/3.4.tar.gz
    SHA256 c038d34200234d071fae9345bc455e4a8f2f544ab60150765d7704e08f3dac01)
transom_pin(libxcb 1.17.0 LICENCES COPYING
    URL https://xorg.freedesktop.org/archive/individual/lib/libxcb-1.17.0.tar.gz
    SHA256 2c69287424c9e2128cb47ffe92171e10417041ec2963bceafb65cb3fcf8f0b85)
transom_pin(xcb-proto 1.17.0 LICENCES COPYING
    URL https://xorg.freedesktop.org/archive/individual/proto/xcb-proto-1.17.0.tar.gz
    SHA256 392d3c9690f8c8202a68fdb89c16fd55159ab8d65000a6da213f4a1576e97a16)
transom_pin(cli11 2.4.1 LICENCES LICENSE
    URL ${github}/CLIUtils/CLI11/archive/v2.4.1.tar.gz
    SHA256 73b7ec52261ce8fe980a29df6b4ceb66243bb0b779451dbd3d014cfec9fdbb58)
transom_pin(nlohmann-json 3.11.3 LICENCES LICENSE.MIT
    URL ${github}/nlohmann/json/archive/v3.11.3.tar.gz
    SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
