#include "present/save/npy_folder.hpp"

#include "base/output_file.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace transom::present {
namespace {

constexpr std::size_t longest_stem = 200;

std::error_code last_file_error() {
    return {errno, std::generic_category()};
}

/// Makes an array's name into a file name that every file system accepts, that is not hidden, and
/// that no command takes for an option.
std::string stem_for(std::string name) {
    std::size_t length = std::min(name.size(), longest_stem);
    // Do not cut in the middle of a UTF-8 sequence.
    while (length > 0 && length < name.size() && (name[length] & 0xc0) == 0x80) {
        --length;
    }
    name.resize(length);
    std::ranges::replace_if(
        name,
        [](char letter) {
            return static_cast<unsigned char>(letter) < ' ' ||
                   std::string_view("/\\:*?\"<>|\x7f").find(letter) != std::string_view::npos;
        },
        '_');
    if (name.starts_with('.') || name.starts_with('-')) {
        name[0] = '_';
    }
    return name.empty() ? "array" : name;
}

} // namespace

NpyFolder::NpyFolder(const std::string& path) : given_path_(path) {
    namespace fs = std::filesystem;
    if (path.empty() || path.find('\0') != std::string::npos) {
        fail(std::make_error_code(std::errc::invalid_argument));
    }
    std::error_code error;
    folder_ = fs::absolute(path, error);
    folder_ = error ? folder_ : fs::weakly_canonical(folder_, error);
    if (error) {
        fail(error);
    }
    folder_ = folder_.has_filename() ? folder_ : folder_.parent_path();
    fs::path nearest = folder_;
    while (!fs::exists(fs::symlink_status(nearest, error)) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    std::string scratch = nearest / ".transom-XXXXXX";
    if (mkdtemp(scratch.data()) == nullptr) {
        fail(last_file_error());
    }
    // mkdtemp's folder has mode 0700. The files go into a subfolder with the usual permissions,
    // since `commit` may rename that to be the user's folder.
    scratch_ = scratch;
    staging_ = scratch_ / "arrays";
    if (!fs::create_directory(staging_, error)) {
        rmdir(scratch.c_str());
        fail(error);
    }
}

NpyFolder::~NpyFolder() {
    file_.reset();
    std::error_code ignored;
    std::filesystem::remove_all(scratch_, ignored);
}

void NpyFolder::fail(const std::error_code& reason) const {
    throw Error(fmt::format("cannot save to \"{}\": {}", given_path_.c_str(),
                            base::describe_write_failure(std::system_error(reason))));
}

// Checks the result of close(), since a network file system may report a full disk only then.
void NpyFolder::close_file() {
    if (file_.get() >= 0 && close(file_.release()) != 0) {
        fail(last_file_error());
    }
}

void NpyFolder::begin_file(const std::string& name) {
    close_file();
    const std::string stem = stem_for(name);
    std::string file = stem + ".npy";
    // Ignore case, as some file systems do.
    const auto is_same = [&](const std::string& other) {
        return strcasecmp(other.c_str(), file.c_str()) == 0;
    };
    for (int copy = 2; std::ranges::any_of(names_, is_same); ++copy) {
        file = fmt::format("{}-{}.npy", stem, copy);
    }
    if (std::error_code absent; std::filesystem::is_directory(folder_ / file, absent)) {
        throw Error(fmt::format("cannot save to \"{}\": {} is a folder; move it, or save elsewhere",
                                given_path_, file));
    }
    file_.reset(open((staging_ / file).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_.get() < 0) {
        fail(last_file_error());
    }
    names_.push_back(file);
}

void NpyFolder::write(std::string_view bytes) {
    try {
        base::write_all(file_.get(), bytes);
    } catch (const std::system_error& error) {
        fail(error.code());
    }
}

std::string NpyFolder::commit() {
    namespace fs = std::filesystem;
    close_file();
    std::error_code error;
    if (!fs::exists(folder_, error)) {
        fs::create_directories(folder_.parent_path(), error);
        if (!error) {
            fs::rename(staging_, folder_, error);
        }
    } else {
        for (auto name = names_.begin(); name != names_.end() && !error; ++name) {
            fs::rename(staging_ / *name, folder_ / *name, error);
        }
    }
    if (error) {
        fail(error);
    }
    return describe_others();
}

std::string NpyFolder::describe_others() const {
    std::vector<std::string> others;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
         entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (name.ends_with(".npy") && std::ranges::count(names_, name) == 0) {
            others.push_back(name);
        }
    }
    return others.empty()
               ? ""
               : fmt::format("\"{}\" has older .npy files that are not of this frame: "
                             "{}{}",
                             given_path_, std::ranges::min(others),
                             others.size() > 1 ? fmt::format(" and {} more", others.size() - 1)
                                               : "");
}

} // namespace transom::present
