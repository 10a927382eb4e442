// The transom command, as a user runs it, on this process's drivers.
#include "process.hpp"
#include "support/fixture.hpp"

#include <nlohmann/json.hpp>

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
    const Outcome outcome = transom({"bench", "--json", "--quick", "--backend", backend()});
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
    EXPECT_EQ(
        names,
        "handoff handoff_scaling frame producer_share vs_lockstep vs_host_copy latency reload "
        "points points_scaling ");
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
                                               {"selftest", "--device", "-1"}}) {
        const Outcome outcome = transom(arguments);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }
    EXPECT_EQ(transom({"--help"}).status, 0);
}

} // namespace
} // namespace support
