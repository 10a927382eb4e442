#include "present/layers/common/element_probe.hpp"

#include "present/shader/program/values.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <spirv/probe_comp.hpp>
#include <spirv/probe_texture_comp.hpp>

#include <fmt/format.h>

#include <span>

namespace transom::present {
namespace {

/// As in probe.comp.
struct ProbeQuery {
    VkDeviceAddress result;
    VkDeviceAddress ids;
    glm::ivec2 size;
    glm::ivec2 cursor;
    int reach;
    std::uint32_t known_index;
};

/// Appends the numbers, and returns them as text.
std::string decode(Scalar scalar, std::span<const glm::uvec2> all_bits, std::vector<double>& to) {
    std::string text;
    for (const glm::uvec2& bits : all_bits) {
        const long double number =
            read_numbers(detail::numbers(size_of(scalar), scalar, 1), &bits)[0];
        to.push_back(static_cast<double>(number));
        text += text.empty() ? "" : ", ";
        text += !is_floating(scalar)    ? fmt::format("{:.0f}", number)
                : scalar == Scalar::f64 ? fmt::format("{}", to.back())
                                        : fmt::format("{}", static_cast<float>(number));
    }
    return all_bits.size() > 1 ? "(" + text + ")" : text;
}

} // namespace

void ElementProbe::record(const DrawContext& context, const ShaderInputs& inputs,
                          const IdWindow& ids, std::uint32_t known_index) const {
    push(context.commands, context.pipelines.layout(),
         ProbeQuery{probe_.address, ids.address, spec_.writes_ids ? ids.size : glm::ivec2(),
                    ids.cursor, spec_.is_picked_nearby ? ids.reach : 0, known_index});
    inputs.dispatch(
        context, inputs.has_texture() ? Code(spirv::probe_texture_comp) : Code(spirv::probe_comp),
        accesses::host, {1, 1}, 0);
}

std::optional<std::size_t> ElementProbe::index() const noexcept {
    const std::uint32_t index = probe_.mapped->index;
    return index == glsl::no_element ? std::nullopt : std::optional<std::size_t>(index);
}

Pick ElementProbe::describe(std::vector<std::size_t> along_axes, Parts parts) const {
    const glsl::Probe& probe = *probe_.mapped;
    Pick pick = {{.layer = spec_.name, .index = std::move(along_axes)},
                 spec_.name + " [",
                 probe.depth,
                 probe.shift};
    for (const std::size_t along : pick.picked.index) {
        pick.text += fmt::format("{}, ", along);
    }
    pick.text.replace(pick.text.size() - 2, 2, "]");
    const auto append = [&](AttributeIndex which, const char* label, std::vector<double>& to) {
        if (const Attribute& attribute = spec_.attributes[which]) {
            pick.text += label;
            pick.text += decode(which == color_attribute && parts.from_texture ? Scalar::f32
                                                                               : attribute.scalar(),
                                std::span(probe.bits[which]).first(attribute.components()), to);
        }
    };
    const bool has_vectors = spec_.needs_longest &&
                             spec_.attributes[auxiliary_attribute].channels() > 1 &&
                             !spec_.has_second_field;
    if (parts.has_value) {
        append(has_vectors ? auxiliary_attribute : color_attribute, " = ", pick.picked.value);
    }
    if (parts.has_position) {
        append(position_attribute, "\nat ", pick.picked.position);
    }
    return pick;
}

} // namespace transom::present
