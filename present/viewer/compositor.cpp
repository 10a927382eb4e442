#include "present/viewer/compositor.hpp"

#include "base/profiler.hpp"

namespace transom::present {

Compositor::Compositor(SharedState& shared, RedrawPolicy& policy)
    : shared_(shared), policy_(policy), renderer_(shared.subscription.gpu(), shared.viewports,
                                                  shared.options, shared.costs.times_device()),
      extent_(shared.viewports.extent()) {}

void Compositor::update_layers() {
    if (const std::optional<Layers> layers = shared_.layers.take_changes()) {
        renderer_.set_layers(*layers);
        shown_.reset();
        policy_.note(RedrawPolicy::Change::layers);
    }
}

void Compositor::poll_changes() {
    update_layers();
    const bool has_new_parameters = shared_.parameters_changed.is_raised();
    // The ranks read the parameters later.
    if (has_new_parameters && shared_.seat) {
        shared_.parameters_changed.lower();
    }
    if (renderer_.take_retry()) {
        policy_.note(RedrawPolicy::Change::layers);
    }
    if (has_new_parameters) {
        shown_.reset();
    }
    // A plot or a caption can need a new margin.
    if (PictureLayout layout = shared_.viewports.layout(); layout != layout_) {
        layout_ = std::move(layout);
        if (layout_ != renderer_.facts(Renderer::shown).layout) {
            policy_.note(RedrawPolicy::Change::layers);
        }
    }
    if (shared_.subscription.poll() || has_new_parameters) {
        policy_.note(RedrawPolicy::Change::layers);
    }
}

void Compositor::resize(VkExtent2D extent, float scale) {
    if (size_of(extent) != size_of(extent_) || scale != scale_) {
        extent_ = extent;
        scale_ = scale;
        shared_.viewports.resize(extent, scale);
        policy_.note(RedrawPolicy::Change::view);
    }
}

Renderer::Job Compositor::job_for(Renderer::Output output, VkExtent2D extent) const {
    return {.output = output,
            .extent = extent,
            .pixel_scale = shared_.viewports.scale_for(extent),
            .seconds = std::chrono::duration<float>(Time::clock::now() - opened_).count()};
}

// The queue is locked before the lease is acquired. Another viewer can hold it for as long as its
// presentation blocks, and an open lease would hold up producers for all that time.
std::unique_lock<VulkanDevice::QueueMutex> Compositor::hold_queue() {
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
            has_built_pipeline_ = true;
        } catch (...) {
            renderer_.abandon();
            throw;
        }
    }
}

Renderer::Finished Compositor::finish() {
    const Renderer::Finished finished = renderer_.finish();
    shared_.costs.add_device_time(finished.device_time);
    // Under `lockstep` a lease can be taken before its stream has finished. If that stream has
    // failed since, the picture is false, and this throws.
    shared_.subscription.check();
    return finished;
}

void Compositor::ask_ranks(Seat::Wish wish) {
    if (std::shared_ptr<const JointPicture> picture = shared_.seat->take_shown()) {
        arrived_ = std::move(picture);
        ++arrivals_;
        policy_.note(RedrawPolicy::Change::layers);
    }
    wish.version = policy_.changes() - arrivals_;
    wish.histograms = renderer_.histograms();
    shared_.seat->set_wish(std::move(wish));
}

Compositor::Result Compositor::submit_joint(const Request& request) {
    const auto queue = hold_queue();
    if (!queue) {
        return {};
    }
    update_layers();
    Renderer::Job job = request.job;
    if (job.output == Renderer::shown) {
        policy_.note_drawn();
        job.joint = arrived_;
    }
    if (!job.joint) {
        return {Result::Outcome::early};
    }
    renderer_.begin();
    if (request.copy_last) {
        renderer_.compose(job.output, request.copy_last);
    }
    renderer_.show_joint(job);
    renderer_.submit(nullptr);
    arrived_ = job.output == Renderer::shown ? nullptr : arrived_;
    return {.outcome = Result::Outcome::drawn,
            .frame = job.joint->facts.frame,
            .has_copied = request.copy_last != nullptr};
}

Compositor::Result Compositor::submit(const Request& request) {
    const auto queue = hold_queue();
    const auto active = shared_.lifetime.hold_active();
    if (!queue || !active) {
        return {};
    }
    update_layers();
    renderer_.begin();
    vulkan::Lease lease = shared_.subscription.acquire(request.then_holds);
    Result result = {.frame = lease.frame()};
    // Acquiring a lease clears the new-frame flag, so remember that this frame still needs drawing.
    if (result.frame != shown_ && result.frame != overwritten_) {
        policy_.note(RedrawPolicy::Change::layers);
    }
    // A frame must not count as drawn without a layer that was added before it.
    if (shared_.layers.has_changed()) {
        return result;
    }
    if (request.job.output == Renderer::shown && !request.job.only_picks) {
        shared_.parameters_changed.lower();
        policy_.note_drawn();
    }
    const bool is_early = result.frame < std::max(request.oldest, newest_);
    if (is_early || !renderer_.can_draw(lease)) {
        result.outcome = !is_early && shared_.subscription.was_overwritten()
                             ? Result::Outcome::overwritten
                             : Result::Outcome::early;
        return result;
    }
    if (request.copy_last) {
        renderer_.compose(request.job.output, request.copy_last);
    }
    const bool has_same_caption =
        shared_.controls->caption_of(result.frame) ==
        shared_.controls->caption_of(renderer_.facts(request.job.output).frame);
    result.copy_is_current =
        renderer_.draw(lease, request.job) && has_same_caption && request.copy_next;
    if (result.copy_is_current) {
        renderer_.compose(request.job.output, request.copy_next);
    }
    renderer_.submit(&lease);
    result.has_copied = request.copy_last || result.copy_is_current;
    result.outcome = Result::Outcome::drawn;
    return result;
}

Compositor::Result Compositor::draw(Request request) {
    const base::ProfilerRange range("transom: picture");
    Result best;
    // Two rounds at most. If the data's bounds keep growing, the next picture catches up. A search
    // for strays takes a few more before the camera moves at all. Building a pipeline starts that
    // search again, since the layers then get new renderers. A picture that has taken alpha for
    // opaque, or has no room for its tags, must not be the last.
    constexpr int rounds_of_a_search = 5;
    int rounds = 2;
    int surprises = 0;
    int most_rounds = rounds_of_a_search;
    for (int round = 0; round < rounds; ++round) {
        int tries = 0;
        Result result = with_pipelines([&] {
            ++tries;
            return shared_.seat ? submit_joint(request) : submit(request);
        });
        most_rounds = tries > 1 ? round + rounds_of_a_search : most_rounds;
        if (result.outcome != Result::Outcome::drawn) {
            best = round == 0 ? result : best;
            break;
        }
        const Renderer::Finished finished = finish();
        result.has_drawn_layers = finished.has_drawn_layers;
        result.has_copied = result.has_copied || best.has_copied;
        best = result;
        if (finished.is_settled) {
            break;
        }
        rounds = finished.is_searching ? std::min(round + 3, most_rounds) : rounds;
        rounds = finished.was_surprised && ++surprises <= 2 ? std::max(rounds, round + 2) : rounds;
        policy_.note(RedrawPolicy::Change::layers);
        request.job.only_picks = false;
        request.copy_last = request.copy_next = nullptr;
    }
    if (request.job.output == Renderer::shown && best.outcome != Result::Outcome::retry) {
        note_shown(best);
    }
    return best;
}

void Compositor::note_shown(const Result& result) {
    overwritten_ =
        result.outcome == Result::Outcome::overwritten ? std::optional(result.frame) : std::nullopt;
    if (result.outcome == Result::Outcome::early) {
        shown_.reset();
    } else if (result.has_drawn_layers) {
        shown_ = newest_ = result.frame;
    }
}

bool Compositor::copy(Renderer::Output output, const PictureCopy& copy) {
    const bool is_submitted = with_pipelines([&] {
        const auto queue = hold_queue();
        if (queue) {
            renderer_.begin();
            renderer_.compose(output, copy);
            renderer_.submit(nullptr);
        }
        return queue.owns_lock();
    });
    finish();
    return is_submitted;
}

} // namespace transom::present
