// The values of the widgets, plots and captions that the user's program adds. Control and Controls
// are thread-safe: the program uses them on its threads, and the viewer on its render thread.
#pragma once

#include "present/ui/captions.hpp"
#include "present/ui/control.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace transom::present {

/// A plot's values, in bounded memory. Each bucket has the range of `per_bucket` consecutive
/// values. When there are too many buckets, neighbours are merged and `per_bucket` doubles.
struct Curve {
    /// How many values are not finite.
    struct NonFinite {
        std::uint64_t nans = 0;
        std::uint64_t positive_infinities = 0;
        std::uint64_t negative_infinities = 0;

        NonFinite& operator+=(const NonFinite& other) noexcept;
    };
    struct Bucket {
        /// Of its finite values. NaN if it has none.
        double low;
        double high;
        NonFinite non_finite = {};
    };

    void add(double value);

    std::string name;
    std::vector<Bucket> buckets = {};
    std::uint64_t per_bucket = 1;
    std::uint64_t count = 0;
    double last = 0;
    /// The index of the first value that is not finite.
    std::optional<std::uint64_t> first_non_finite = std::nullopt;
};

class Controls {
public:
    /// `changed` is called when there is something new to show. Calls never overlap, and it may
    /// read the controls and curves, but not change them.
    explicit Controls(std::function<void()> changed);
    Controls(const Controls&) = delete;
    Controls& operator=(const Controls&) = delete;
    /// A Control that outlives this object no longer calls `changed`.
    ~Controls();

    /// Adds a widget, or defines the one of this name again.
    std::shared_ptr<Control> define(const std::string& name, Control::Definition definition,
                                    const Control::Start& start);
    /// Throws, and moves none, if there is no widget of one of the names.
    void group(const Control::Group& group, const std::vector<std::string>& widgets);

    /// Adds an empty curve, so that a bad name or one too many throws now, and not in `plot`.
    void add_curve(const std::string& name);
    void plot(const std::string& name, double value);
    /// The caption of this frame and of later ones.
    void set_caption(std::uint64_t frame, const std::string& text);

    [[nodiscard]] std::string caption_of(std::uint64_t frame) const;
    [[nodiscard]] bool has_caption() const;
    [[nodiscard]] std::size_t count_curves() const;
    [[nodiscard]] std::vector<std::shared_ptr<Control>> controls() const;
    [[nodiscard]] std::vector<Curve> curves() const;

private:
    Curve& curve_named(const std::string& name);

    /// Shared with each Control, since the program's handles can keep one alive after the viewer.
    struct ChangeCallback {
        std::mutex mutex;
        std::function<void()> changed;

        void notify();
    };

    std::shared_ptr<ChangeCallback> callback_ = std::make_shared<ChangeCallback>();
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Control>> controls_;
    std::vector<Curve> curves_;
    mutable Captions captions_;
};

} // namespace transom::present
