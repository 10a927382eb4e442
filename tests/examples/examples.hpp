#pragma once

#include "support/pictures.hpp"
#include "support/process.hpp"

namespace support {

class Examples : public PictureTest {
protected:
    struct Shot {
        Pixels pixels;
        std::string out;
    };

    /// Runs an example that must succeed without a word on standard error.
    static Shot shoot(const std::string& program, std::vector<std::string> arguments, int width,
                      int height);

    /// The same at 120 by 90, for one that must copy nothing.
    static Pixels screenshot(const std::string& program, std::vector<std::string> arguments);

    /// That example, as built for this machine's back end.
    static std::string program(const std::string& name) {
        return name + "_" + to_string(machine().backend);
    }

    void SetUp() override {
        if (!std::filesystem::exists(bin_folder() / program("wave"))) {
            GTEST_SKIP() << program("wave") << " was not built, as its compiler is missing";
        }
    }
};

} // namespace support
