// The loader of shared libraries. libresolv stands for one that is installed and not loaded.
#include "base/library.hpp"
#include "support/fixture.hpp"

#include <filesystem>

namespace support {
namespace {

using transom::base::Library;

TEST(LibraryLoader, FindingLoadsNothingAndALoadedLibraryComesFirst) {
    constexpr const char* spare = "libresolv.so.2";
    EXPECT_FALSE(Library::find_loaded({"libabsent.so", spare}));

    std::string failure;
    ASSERT_TRUE(Library::open_first({spare, "libm.so.6"}, failure));
    EXPECT_FALSE(Library::find_loaded({spare}));

    ASSERT_TRUE(Library::open_first({"libabsent.so", spare}, failure));
    EXPECT_TRUE(Library::find_loaded({"libabsent.so", spare}));
}

TEST(LibraryLoader, AVendorsLibraryMayImportWhatItNeverCalls) {
    const std::string path = std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                             "../test-drivers/profiler/librocprofiler-sdk-roctx.so.1";
    std::string failure;
    EXPECT_FALSE(Library::open(path.c_str(), failure));
    EXPECT_NE(failure.find("rig_never_defined"), std::string::npos) << failure;
    const auto library = Library::open_first({path.c_str()}, failure);
    ASSERT_TRUE(library) << failure;
    library->unload();
}

TEST(LibraryLoader, WhatIsMissingIsNamedWithItsRemedy) {
    std::string failure;
    EXPECT_FALSE(Library::open_first({"libabsent.so.2", "libabsent.so"}, failure));
    EXPECT_EQ(failure, "libabsent.so was not found");
    EXPECT_REFUSED(Library::load("libabsent.so", "absent1"), "; install absent1");

    const Library library = Library::load("libm.so.6", "libc6");
    double (*function)(double) = nullptr;
    library.require("floor", function);
    EXPECT_EQ(function(2.5), 2);
    EXPECT_FALSE(library.find("absent", function));
    EXPECT_REFUSED(library.require("absent", function), "absent); install libc6");
}

} // namespace
} // namespace support
