#pragma once

#include "present/program/build.hpp"
#include "present/program/sources.hpp"
#include "present/program/values.hpp"

#include <functional>
#include <map>
#include <mutex>

namespace transom::present {

/// A user's shaders in a layer: the last build that worked, and the values of its parameters.
/// Thread-safe. Only `refresh`, and setting a constant, wait for a compiler.
class Program {
public:
    /// All that one picture needs.
    struct State {
        std::shared_ptr<Build> build;
        std::shared_ptr<const Specialised> specialised;
        std::vector<std::byte> memory;
    };

    struct Widget {
        std::string name;
        Layout layout;
        std::vector<double> numbers;
        std::optional<double> min = std::nullopt;
        std::optional<double> max = std::nullopt;
    };

    /// Loads, and throws if it cannot. `changed` is called, with no lock held, whenever the picture
    /// or the error may have changed.
    Program(const interop::Gpu& gpu, std::shared_ptr<const ProgramSpec> spec,
            std::function<void()> changed);

    [[nodiscard]] const ProgramSpec& spec() const noexcept { return *spec_; }

    /// A coloring's pipeline depends on its layer's own constants. When those change this throws
    /// PipelineMissing.
    [[nodiscard]] State state(VkExtent2D picture, const Constants& own);

    void set(const std::string& name, const Value& value);
    [[nodiscard]] std::vector<double> get(const std::string& name) const;

    [[nodiscard]] std::vector<Widget> widgets() const;
    /// Never waits or throws. True if `refresh` has a pipeline to build for it.
    bool turn(const std::string& name, const std::vector<double>& numbers);

    [[nodiscard]] Needs needs() const;
    [[nodiscard]] std::string error() const;
    [[nodiscard]] std::uint64_t reloads() const;

    // For one thread, the reloader's.
    /// Takes up changed files and turned constants. A failure only sets the error.
    void refresh(bool thorough);
    [[nodiscard]] std::vector<std::filesystem::path> paths() const { return sources_.paths(); }

private:
    using Settings = std::map<std::string, Value>;

    [[nodiscard]] const Layout& layout_of_parameter(const std::string& name) const;
    bool try_to_assign(const std::string& name, const Value& value);
    [[nodiscard]] std::vector<std::byte> memory_for(const Interface& interface,
                                                    const Settings& extra) const;
    /// With `building_`. Makes this the build to draw with, or throws and changes nothing.
    void install(const std::shared_ptr<Build>& build, const Settings& extra);
    [[nodiscard]] Interface link_saved();
    /// Runs a step of `refresh`, and keeps its failure, or the lack of one, in `error`.
    void attempt(std::string& error, const std::function<void()>& step);

    const interop::Gpu& gpu_;
    const std::shared_ptr<const ProgramSpec> spec_;
    const std::function<void()> changed_;
    Sources sources_;

    /// Held while the build or a constant is being changed. Taken before `mutex_`.
    std::mutex building_;
    mutable std::mutex mutex_;
    State state_;
    std::optional<Constants> own_;
    /// The size of the last one, by which an edit is judged.
    VkExtent2D picture_ = {1, 1};
    Settings settings_;
    Settings turned_;
    /// Each parameter's types in all builds: an edit must not make the program's `set` throw.
    std::map<std::pair<std::string, std::string>, Layout> known_;
    std::string load_error_;
    std::string constant_error_;
    std::uint64_t reloads_ = 0;
};

} // namespace transom::present
