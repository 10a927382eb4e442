// Prints the grey level that an embedded shader draws.
#include <transom/transom.hpp>

#include <shaders/level_frag.hpp>

#include <cstdio>

int main() {
    const transom::Bridge bridge(transom::host);
    transom::Viewer viewer(bridge, {"", 1, 1, true});
    viewer.add(transom::Shader{shaders::level_frag});
    std::printf("%d\n", viewer.capture().rgba[0]);
}
