// How a user's shaders become pipelines, and stay up to date:
//
//  1. A layer describes its shaders, arrays and parameters in a ProgramSpec.
//  2. ModuleCache loads each stage (present/shader/spirv/module.hpp), and checks that the device
//     has the features that it needs.
//  3. `link` matches the modules with each other and with the spec, which gives an Interface.
//  4. A ProgramBuild holds that, and makes pipelines for each set of specialisation constants.
//  5. Program keeps the newest build that worked, and the parameters' values. For each picture,
//     DescriptorBinder takes a snapshot of both, and binds the frame's arrays.
//  6. When a file is saved, Reloader's thread calls `Program::refresh`, which repeats steps 2 to 4.
//     If that fails, the old build stays in use and the error is shown.
#pragma once

#include "present/shader/program/module_cache.hpp"
#include "present/shader/program/program_build.hpp"
#include "present/shader/program/values.hpp"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

namespace transom::present {

/// A layer's user shaders: the newest build that worked, and the values of their parameters.
/// Thread-safe. Only construction, `refresh`, `sync_with_original` and `set` of a specialisation
/// constant wait for a compiler.
class Program {
public:
    /// A snapshot of all that one picture needs. `memory` is the parameter memory.
    struct State {
        std::shared_ptr<ProgramBuild> build;
        std::shared_ptr<const SpecialisedPipelines> specialised;
        std::vector<std::byte> memory;
    };

    /// A parameter, as the control panel shows it.
    struct Widget {
        std::string name;
        Layout layout;
        std::vector<double> numbers;
        std::optional<double> min = std::nullopt;
        std::optional<double> max = std::nullopt;
    };

    /// Loads and links the shaders, and throws if that fails. `changed` is called, with none of the
    /// program's locks held, whenever the picture or the error may have changed. With no `gpu`, the
    /// shaders are checked and the parameters kept, but nothing can be drawn. If it replaces an
    /// `earlier` program of the same shaders, it takes that one's build, and compiles nothing.
    Program(const interop::VulkanDevice* gpu, std::shared_ptr<const ProgramSpec> spec,
            std::function<void()> changed, const Program* earlier = nullptr);
    /// Makes a mirror: a second viewer's copy of a program. It shares the original's builds, reads
    /// no file, and never changes the original.
    Program(std::shared_ptr<const Program> original, std::function<void()> changed);

    [[nodiscard]] const ProgramSpec& spec() const noexcept { return *spec_; }
    /// Whether Reloader should watch its files.
    [[nodiscard]] bool follows_files() const noexcept { return gpu_ != nullptr && !original_; }

    /// `builtin` has the specialisation constants of the layer that a coloring is compiled into. If
    /// they differ from those that the pipelines were built for, this throws PipelineMissing.
    [[nodiscard]] State state(VkExtent2D picture, const Constants& builtin);

    void set(const std::string& name, const Value& value);
    [[nodiscard]] std::vector<double> get(const std::string& name) const;

    [[nodiscard]] std::vector<Widget> widgets() const;
    /// Sets a parameter from its widget, without waiting for a compiler. A value that does not fit
    /// is ignored. Returns true if it is a specialisation constant, which stays pending until
    /// `refresh` or `sync_with_original` has built its pipelines.
    bool set_from_ui(const std::string& name, const std::vector<double>& numbers);

    /// What widgets have set since the program last set the same parameter.
    using Choices = std::map<std::string, std::vector<double>>;
    [[nodiscard]] Choices choices() const;

    [[nodiscard]] ViewUsage view_usage() const;
    [[nodiscard]] std::string error() const;
    [[nodiscard]] std::uint64_t reloads() const;

    // Only the reloader's thread may call these two.
    /// Reloads changed files, and builds pipelines for pending constants. A failure goes to
    /// `error`.
    void refresh(bool thorough);
    [[nodiscard]] std::vector<std::filesystem::path> paths() const { return module_cache_.paths(); }

    /// Copies the original's changes into a mirror, and builds pipelines for pending constants. A
    /// value from the mirror's own widgets stays until the original changes that parameter. A
    /// failure goes to `error`. Only the mirror's render thread may call this.
    void sync_with_original();

private:
    using Settings = std::map<std::string, Value>;

    // These three need `mutex_`.
    [[nodiscard]] const Layout& layout_of_parameter(const std::string& name) const;
    /// Returns false, and does nothing, for a specialisation constant.
    bool try_to_assign(const std::string& name, const Value& value);
    /// The parameter memory with the values of `settings_`, overridden by those of `extra`.
    [[nodiscard]] std::vector<std::byte> memory_for(const Interface& interface,
                                                    const Settings& extra) const;

    /// Builds the pipelines, and makes `build` the one to draw with, or throws and changes nothing.
    /// Needs `build_mutex_`.
    void install(const std::shared_ptr<ProgramBuild>& build, const Settings& extra,
                 const std::optional<Constants>& new_builtin = std::nullopt);
    /// Unless its build is not that of the files as they are now.
    void take_build_of(const Program& earlier);
    [[nodiscard]] Interface load_and_link();
    /// Runs `step`, and sets `error` to the message that it throws, or clears it if it succeeds.
    void attempt(std::string& error, const std::function<void()>& step);
    void build_pending_constants();
    void copy_changes();
    void notify_changed();

    const interop::VulkanDevice* gpu_;
    const std::shared_ptr<const ProgramSpec> spec_;
    const std::function<void()> changed_;
    /// Held while the reloader changes `module_cache_`. Taken before the other two.
    mutable std::mutex reload_mutex_;
    ModuleCache module_cache_;
    /// Lets a mirror see, without a lock, whether anything has changed.
    std::atomic<std::uint64_t> change_count_ = 0;

    /// In a mirror: the original, and its count and settings when they were last copied.
    const std::shared_ptr<const Program> original_;
    std::uint64_t synced_change_count_ = 0;
    Settings synced_settings_;

    /// Held while pipelines are built and installed. Taken before `mutex_`, which guards the rest.
    std::mutex build_mutex_;
    mutable std::mutex mutex_;
    State state_;
    /// Unset until a coloring's first picture has supplied them. It has no pipelines until then.
    std::optional<Constants> builtin_constants_;
    /// The size of the last picture. A new build's scratch buffers and dispatch must fit at it.
    VkExtent2D picture_ = {1, 1};
    /// Every value that has been set, by name, so that it outlasts reloads.
    Settings settings_;
    /// Specialisation constants from widgets, whose pipelines are still to be built.
    Settings pending_constants_;
    Choices choices_;
    /// Every type that each parameter has had in any build, by the parameter's and the type's
    /// names. `set` accepts them all, so that editing a shader cannot make the running simulation
    /// throw.
    std::map<std::pair<std::string, std::string>, Layout> known_layouts_;
    std::string load_error_;
    std::string constant_error_;
    std::uint64_t reloads_ = 0;
};

} // namespace transom::present
