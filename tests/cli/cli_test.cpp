// The transom command, as a user runs it, on this process's drivers.
#include "support/fixture.hpp"
#include "support/folder.hpp"
#include "support/process.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

namespace support {
namespace {

using nlohmann::json;

class Command : public testing::Test {
protected:
    static Outcome transom(const std::vector<std::string>& arguments) {
        const char* before = std::getenv("LD_LIBRARY_PATH");
        const std::string folder = (bin_folder() / "../test-drivers" / machine().name).string() +
                                   (before != nullptr ? std::string(":") + before : "");
        const Environment path("LD_LIBRARY_PATH", folder.c_str());
        return run("transom", arguments);
    }

    static std::string backend() { return to_string(machine().backend); }
};

TEST_F(Command, InfoNamesThePairingAndTheTransport) {
    const Outcome text = transom({"info"});
    EXPECT_EQ(text.status, 0);
    EXPECT_NE(text.out.find("with Vulkan device 0, relayed"), std::string::npos) << text.out;
    const json report = json::parse(transom({"info", "--json"}).out);
    EXPECT_EQ(report["vulkan"]["devices"][0]["name"], "Stand-in GPU (lavapipe)");
    ASSERT_EQ(report["backends"].size(), 3U);
    for (const json& each : report["backends"]) {
        EXPECT_NE(each["devices"].empty(), each["problem"].is_null());
        if (each["backend"] == backend()) {
            EXPECT_EQ(each["devices"][0]["transport"], to_string(transports().front()));
        }
    }
}

TEST_F(Command, SelftestPassesOnEveryTransportAndPacing) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "its negative control writes after publish(), which is a race on purpose";
#endif
    const Outcome outcome = transom({"selftest", "--json", "--backend", backend()});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    std::set<std::string> passed;
    const json report = json::parse(outcome.out);
    for (const json& row : report["results"]) {
        const bool offered = row["transport"] != "shared" || backend() == "cuda";
        EXPECT_EQ(row["status"], offered ? "pass" : "skip") << row;
        EXPECT_NE(row["reason"], "");
        if (offered) {
            passed.insert(json::array({row["transport"], row["pacing"], row["check"]}).dump());
        }
    }
    EXPECT_EQ(passed.size(), transports().size() * 2 * 7);
}

TEST_F(Command, SelftestFailsOnADriverWhoseEventsLie) {
    NEEDS_STREAMS();
    const Environment lie("RIG_EVENTS_COMPLETE_EARLY", "1");
    const auto quiet = without_validation();
    const Outcome outcome = transom({"selftest", "--backend", backend()});
    EXPECT_NE(outcome.status, 0);
    EXPECT_NE(outcome.out.find("tearing    fail"), std::string::npos) << outcome.out;
}

TEST_F(Command, BenchGivesEveryFigureBesideItsBaseline) {
    std::string expected = "watched_field watched_points watched_volume unwatched_field "
                           "unwatched_points unwatched_volume handoff handoff_scaling frame "
                           "producer_share vs_lockstep vs_host_copy latency reload points "
                           "points_scaling ";
    std::vector<std::string> arguments = {"bench", "--json", "--quick", "--backend", backend()};
    // These reach the compute device just as `points_scaling` does, so one machine is enough.
    for (const std::string name :
         {"points_4k", "hovering", "antialiasing", "large_image", "instances", "splats",
          "splats_scaling", "image_scaling", "surface_scaling", "lines_scaling", "mesh_scaling",
          "arrows_scaling", "volume_scaling", "cells_scaling", "cut_cells_scaling",
          "instances_scaling", "stretched_image_scaling", "stretched_volume_scaling"}) {
        if (machine().name == "host") {
            expected += name + " ";
        } else {
            arguments.push_back("--skip=" + name);
        }
    }
    const Outcome outcome = transom(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    std::string names;
    const json report = json::parse(outcome.out);
    for (const json& row : report["results"]) {
        names += row["name"].get<std::string>() + " ";
        EXPECT_EQ(row["backend"], backend());
        EXPECT_NE(row["unit"], "");
        EXPECT_GT(row["value"], 0) << row;
        EXPECT_DOUBLE_EQ(row["ratio"], row["value"].get<double>() / row["baseline"].get<double>());
        EXPECT_EQ(row["vulkan_device"], "Stand-in GPU (lavapipe)");
        EXPECT_TRUE(row["met"].is_null());
    }
    EXPECT_EQ(names, expected);
}

/// The stand-in hangs or crashes in the command's processes, as tests/README.md describes.
class Accidents : public Command {
protected:
    void SetUp() override {
        if (machine().name != "cuda") {
            GTEST_SKIP() << "the command survives each driver in the same way, so one is enough";
        }
#ifdef __SANITIZE_THREAD__
        GTEST_SKIP() << "the selftest's negative control is a race on purpose";
#endif
    }

    void arrange(const char* accident) const { folder.save(accident, ""); }

    /// The command's report, and what it saved meanwhile.
    [[nodiscard]] std::pair<json, json> failing(std::vector<std::string> arguments) const {
        const std::string file = folder / "rows";
        arguments.insert(arguments.end(), {"--json", "--backend", "cuda", "--save", file});
        const Outcome outcome = transom(arguments);
        EXPECT_EQ(outcome.status, 1) << outcome.err;
        json saved = json::array();
        std::ifstream lines(file);
        for (std::string line; std::getline(lines, line);) {
            saved.push_back(json::parse(line));
        }
        return {json::parse(outcome.out), saved};
    }

    static std::string summary(const json& rows) {
        std::string text;
        for (const json& row : rows) {
            if (row["status"] != "pass") {
                text += row.value("transport", "") + " " + row.value("check", "") + ": " +
                        row.value("reason", "") + "\n";
            }
        }
        return text;
    }

    const Folder folder;
    const std::string path = folder / "";
    const Environment accidents{"RIG_ACCIDENTS", path.c_str()};
    const Environment quiet = without_validation();
};

TEST_F(Accidents, AHangAndACrashCostTheSelftestOneRowEach) {
    arrange("cuMemcpy2DAsync_v2.crash");
    arrange("cuMemsetD32Async.hang");
    const auto [report, saved] = failing({"selftest", "--transport", "shared", "--timeout", "8"});
    EXPECT_EQ(summary(saved), "shared texture: it crashed (Segmentation fault)\n"
                              "shared previous: it hung for 8 seconds\n");
    EXPECT_EQ(saved.size(), 2U * 7);
    EXPECT_EQ(report["results"], saved);
}

TEST_F(Accidents, AHangWhileOpeningSharedLeavesTheOtherTransportsTried) {
    arrange("cuImportExternalSemaphore.hang-always");
    const auto [report, saved] = failing({"selftest", "--timeout", "8"});
    const std::string row = "shared setup: while opening the devices, it hung for 8 seconds\n";
    EXPECT_EQ(summary(saved), row + row);
    EXPECT_EQ(saved.size(), 2U + 4 * 7);
}

TEST_F(Accidents, AHangAndACrashCostOneBenchmarkEach) {
    arrange("cuMemsetD32Async.crash");
    arrange("cuMemsetD32Async.hang");
    const auto [report, saved] =
        failing({"bench", "--quick", "--timeout", "8", "--only", "producer_share", "vs_lockstep",
                 "latency", "points", "--skip", "points"});
    ASSERT_EQ(saved.size(), 3U) << saved;
    EXPECT_EQ(saved[0]["reason"], "it crashed (Segmentation fault)");
    EXPECT_EQ(saved[1]["reason"], "it hung for 8 seconds");
    EXPECT_GT(saved[2]["value"], 0);
    EXPECT_EQ(report["not_measured"], json::array({saved[0], saved[1]}));
    EXPECT_EQ(report["results"], json::array({saved[2]}));
}

TEST_F(Command, AFileThatCannotBeSavedToIsNamed) {
    for (const char* command : {"selftest", "bench"}) {
        const Outcome outcome = transom({command, "--save", "/nonexistent/rows"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_NE(outcome.err.find("/nonexistent/rows cannot be written"), std::string::npos);
    }
}

TEST_F(Command, WithNoVulkanEachCommandFailsWithTheRemedy) {
    const Environment none("VK_DRIVER_FILES", "/nonexistent.json");
    for (const char* command : {"info", "selftest", "bench"}) {
        const Outcome outcome = transom({command, "--json"});
        EXPECT_EQ(outcome.status, 1) << command;
        EXPECT_NE(outcome.err, "");
        EXPECT_NE(json::parse(outcome.out).dump().find("mesa-vulkan-drivers"), std::string::npos);
    }
}

TEST_F(Command, BadUsageIsStatusTwo) {
    for (const std::vector<std::string>& arguments :
         std::vector<std::vector<std::string>>{{},
                                               {"dance"},
                                               {"info", "--loud"},
                                               {"bench", "--only", "x"},
                                               {"bench", "--timeout", "0"},
                                               {"selftest", "--device", "-1"}}) {
        const Outcome outcome = transom(arguments);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }
    EXPECT_EQ(transom({"--help"}).status, 0);
}

} // namespace
} // namespace support
