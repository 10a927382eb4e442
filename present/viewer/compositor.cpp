#include "present/viewer/compositor.hpp"

namespace transom::present {

Compositor::Compositor(Shared& shared, RedrawPolicy& policy)
    : shared_(shared), policy_(policy),
      renderer_(shared.subscription.gpu(), shared.stage, shared.costs.times_device()),
      extent_(shared.stage.extent()) {}

void Compositor::follow_layers() {
    if (const std::optional<Layers> layers = shared_.layers.take_changes()) {
        renderer_.set_layers(*layers);
        shown_.reset();
        policy_.note(RedrawPolicy::Change::layers);
    }
}

void Compositor::follow_program() {
    follow_layers();
    const bool is_restyled = shared_.restyled.is_raised();
    if (is_restyled) {
        shown_.reset();
    }
    if (shared_.subscription.poll() || is_restyled) {
        policy_.note(RedrawPolicy::Change::layers);
    }
}

void Compositor::resize(VkExtent2D extent, float scale) {
    if (size_of(extent) != size_of(extent_) || scale != scale_) {
        extent_ = extent;
        scale_ = scale;
        shared_.stage.resize(extent);
        policy_.note(RedrawPolicy::Change::view);
    }
}

Renderer::Job Compositor::job_for(Renderer::Slot slot, VkExtent2D extent) const {
    const glm::dvec2 larger = size_of(extent) / size_of(extent_);
    return {.slot = slot,
            .extent = extent,
            .pixel_scale = scale_ * static_cast<float>(std::min(larger.x, larger.y)),
            .seconds = std::chrono::duration<float>(Time::clock::now() - opened_).count(),
            .has_legends = shared_.options.ui};
}

// Another viewer's presentation can hold the queue, and no lease may be open meanwhile.
std::unique_lock<Gpu::Turn> Compositor::hold_queue() {
    const Lifetime::Blocking blocking(shared_.lifetime);
    while (true) {
        auto queue = shared_.subscription.gpu().hold_queue(std::chrono::milliseconds(50));
        if (queue || shared_.lifetime.is_stopping()) {
            return queue;
        }
        shared_.subscription.check();
    }
}

template <class Submit>
auto Compositor::with_pipelines(Submit submit) {
    while (true) {
        try {
            return submit();
        } catch (const PipelineMissing& missing) {
            renderer_.abandon();
            missing.build();
            has_built_ = true;
        } catch (...) {
            renderer_.abandon();
            throw;
        }
    }
}

Renderer::Finished Compositor::finish() {
    const Renderer::Finished finished = renderer_.finish();
    shared_.costs.add_device_time(finished.device_time);
    // Under `lockstep` the lease can have been ahead of a stream that then failed.
    shared_.subscription.check();
    return finished;
}

Compositor::Attempt Compositor::submit(const Order& order) {
    const auto queue = hold_queue();
    const auto active = shared_.lifetime.hold_active();
    if (!queue || !active) {
        return {};
    }
    follow_layers();
    renderer_.begin();
    vulkan::Lease lease = shared_.subscription.acquire(order.then_holds);
    Attempt attempt = {.frame = lease.frame()};
    // Acquiring a lease clears the news of its frame, so remember that it still needs drawing.
    if (attempt.frame != shown_ && attempt.frame != overwritten_) {
        policy_.note(RedrawPolicy::Change::layers);
    }
    // A frame must not count as drawn without a layer that was added before it.
    if (shared_.layers.has_changed()) {
        return attempt;
    }
    if (order.job.slot == Renderer::shown && !order.job.only_picks) {
        shared_.restyled.lower();
        policy_.note_drawn();
    }
    const bool is_early = attempt.frame < std::max(order.oldest, newest_);
    if (is_early || !renderer_.can_draw(lease)) {
        attempt.outcome = !is_early && shared_.subscription.was_overwritten()
                              ? Attempt::Outcome::overwritten
                              : Attempt::Outcome::early;
        return attempt;
    }
    if (order.copy_last) {
        renderer_.compose(order.job.slot, order.copy_last);
    }
    attempt.copy_is_current = renderer_.draw(lease, order.job) && order.copy_next;
    if (attempt.copy_is_current) {
        renderer_.compose(order.job.slot, order.copy_next);
    }
    renderer_.submit(&lease);
    attempt.has_copied = order.copy_last || attempt.copy_is_current;
    attempt.outcome = Attempt::Outcome::drawn;
    return attempt;
}

Compositor::Attempt Compositor::draw(Order order) {
    Attempt best;
    // Data that keeps growing is framed by the next picture.
    for (int round = 0; round < 2; ++round) {
        Attempt attempt = with_pipelines([&] { return submit(order); });
        if (attempt.outcome != Attempt::Outcome::drawn) {
            best = round == 0 ? attempt : best;
            break;
        }
        const Renderer::Finished finished = finish();
        attempt.has_painted = finished.has_painted;
        attempt.has_copied = attempt.has_copied || best.has_copied;
        best = attempt;
        if (finished.is_settled) {
            break;
        }
        policy_.note(RedrawPolicy::Change::layers);
        order.job.only_picks = false;
        order.copy_last = order.copy_next = nullptr;
    }
    if (order.job.slot == Renderer::shown && best.outcome != Attempt::Outcome::put_off) {
        note_shown(best);
    }
    return best;
}

void Compositor::note_shown(const Attempt& attempt) {
    overwritten_ = attempt.outcome == Attempt::Outcome::overwritten ? std::optional(attempt.frame)
                                                                    : std::nullopt;
    if (attempt.outcome == Attempt::Outcome::early) {
        shown_.reset();
    } else if (attempt.has_painted) {
        shown_ = newest_ = attempt.frame;
    }
}

bool Compositor::copy(Renderer::Slot slot, const PictureCopy& copy) {
    const bool is_submitted = with_pipelines([&] {
        const auto queue = hold_queue();
        if (queue) {
            renderer_.begin();
            renderer_.compose(slot, copy);
            renderer_.submit(nullptr);
        }
        return queue.owns_lock();
    });
    finish();
    return is_submitted;
}

} // namespace transom::present
