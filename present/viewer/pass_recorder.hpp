// Records the layers' passes of one picture, in this order:
//
// 1. Outside any render pass: each layer is bound and measured, groups share their scales, and each
//    layer does the compute work that it needs only once.
// 2. The layers that antialiasing leaves alone, as far as they can go first.
// 3. For each sample, of which a plain picture has one:
//    a. The opaque layers, and in 2D all, in their order.
//    b. Translucent geometry sorts its fragments (render/fragment_buffer.hpp).
//    c. Splats and translucent volumes, from back to front.
//    d. Translucent geometry blends its fragments.
// 4. The mean of the samples, and then the layers that lie over all geometry.
//
// A very large picture is drawn in bands of rows.
#pragma once

#include "present/render/inquiry.hpp"
#include "present/render/render_target.hpp"
#include "present/viewer/drawn_layer.hpp"

namespace transom::present {

class PassRecorder {
public:
    struct Item {
        DrawnLayer* layer;
        DrawContext context;
    };

    /// The target's picture has been begun, but for a part. Each layer is drawn, and has a
    /// renderer.
    PassRecorder(Commands& commands, Pipelines& pipelines, RenderTarget& target,
                 std::vector<Item> items);

    /// Whether antialiasing would change the picture.
    [[nodiscard]] bool has_edges() const;
    /// Makes room for antialiasing, which `record` then does. Throws if there is none.
    void add_samples();
    /// Throws PipelineMissing. A layer that throws anything else is left out.
    void record(const UiMesh& underlay);

    /// One rank's part of a segment (ranks/segments.hpp), whose samples are not averaged here.
    struct Part {
        std::size_t samples;
        /// Whether each sample starts with depths.
        bool has_depths;
        /// Marks are drawn alone, or not at all.
        bool is_marks;
        /// These begin and end the target's picture of a sample.
        std::function<void(std::size_t)> begin;
        std::function<void(std::size_t)> end;
    };
    /// In place of `record`.
    void record_part(const Part& part);
    /// Step 1 alone, which needs no picture.
    void prepare();

private:
    using Items = std::vector<Item*>;

    template <class Step>
    void attempt(const Item& item, const Step& step);
    void sort_items();
    void give_addresses(bool starts_with_depths);
    void begin_pass(const Item& item);
    /// Begins the layers' passes, and draws them with their marks. Deposited ones have only their
    /// marks drawn, unless `deposits`.
    void draw_in_bands(const Items& items, bool deposits = false);
    void deposit_fragments(std::uint32_t step);
    void draw_fragments(FragmentBuffer::Part part);
    void draw_volumes();
    void draw_sample();
    void draw_marks_of(const Item& item);

    Commands& commands_;
    Pipelines& pipelines_;
    RenderTarget& target_;
    std::vector<Item> items_;
    /// By the steps above: 2, 3a, 3b, 3c and 4. Those of 3b are also in 3a, for their marks.
    Items before_;
    Items in_order_;
    Items deposited_;
    Items volumes_;
    Items after_;
    bool has_samples_ = false;
    bool draws_marks_ = true;
};

/// Has the layers that inquire do so, until all have their answers.
void answer_inquiries(std::span<const PassRecorder::Item> items, const vulkan::Lease& lease,
                      Inquiry& inquiry, const Commands& commands, Pipelines& pipelines);

} // namespace transom::present
