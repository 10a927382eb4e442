// The program's own widgets and plots. All of it is thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace transom::present {

class Control {
public:
    enum class Kind { slider, whole_slider, checkbox, colour, button };
    using Numbers3 = std::array<double, 3>;

    Control(Kind own_kind, std::string own_name, double low, double high)
        : kind(own_kind), name(std::move(own_name)), min(low), max(high) {}

    /// A colour's channels may be of two moments while it is being dragged.
    [[nodiscard]] Numbers3 get() const noexcept { return {numbers_[0], numbers_[1], numbers_[2]}; }
    /// Keeps them between the ends. Throws for a NaN.
    void set(const Numbers3& numbers);

    void press() noexcept { ++presses_; }
    bool take_press() noexcept;

    const Kind kind;
    const std::string name;
    const double min;
    const double max;
    /// Called when `set` has changed it.
    std::function<void()> changed = {};

private:
    std::array<std::atomic<double>, 3> numbers_ = {};
    std::atomic<unsigned> presses_ = 0;
};

/// A curve of any length in bounded memory: neighbouring values share a bucket as it grows.
struct Curve {
    struct Bucket {
        double low;
        double high;
    };

    void add(double value);

    std::string name;
    std::vector<Bucket> buckets = {};
    std::uint64_t per_bucket = 1;
    std::uint64_t count = 0;
    double last = 0;
};

class Controls {
public:
    /// `changed` is called, with no lock held, when there is something new to show.
    explicit Controls(std::function<void()> changed);
    Controls(const Controls&) = delete;
    Controls& operator=(const Controls&) = delete;
    /// The controls that outlive it call nothing.
    ~Controls();

    /// Throws if the name is another kind's.
    std::shared_ptr<Control> find_or_add(Control::Kind kind, const std::string& name,
                                         const Control::Numbers3& value, double min, double max);
    /// Once a curve is there, plotting on it throws no Error.
    void add_curve(const std::string& name);
    void plot(const std::string& name, double value);

    [[nodiscard]] std::vector<std::shared_ptr<Control>> controls() const;
    [[nodiscard]] std::vector<Curve> curves() const;

private:
    Curve& curve_named(const std::string& name);

    struct Bell {
        std::mutex mutex;
        std::function<void()> changed;

        void ring();
    };

    std::shared_ptr<Bell> bell_ = std::make_shared<Bell>();
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Control>> controls_;
    std::vector<Curve> curves_;
};

} // namespace transom::present
