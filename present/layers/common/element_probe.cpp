// From a picked index to the element's exact numbers.
#include "present/layers/common/drawing.hpp"
#include "present/spirv/layouts.hpp"

#include <spirv/probe_comp.hpp>
#include <spirv/probe_texture_comp.hpp>

#include <fmt/format.h>

namespace transom::present {
namespace {

/// Appends the numbers, and returns them as text.
std::string decode(Scalar scalar, std::span<const std::uint64_t> all_bits,
                   std::vector<double>& to) {
    std::string text;
    for (const std::uint64_t& bits : all_bits) {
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

std::pair<VkBuffer, VkDeviceSize> Drawing::probe_buffer() const {
    return {shared_.handle.get(), offsetof(Shared, probe)};
}

void Drawing::probe(const Scene& scene) {
    push(scene.commands, scene.pipelines.layout(), shared_.address + offsetof(Shared, probe));
    dispatch(scene, reads_texture ? Code(spirv::probe_texture_comp) : Code(spirv::probe_comp),
             accesses::host, 1);
}

std::vector<std::size_t> Drawing::unravel(std::size_t index) const {
    const auto* main =
        std::ranges::find_if(feeds, [](const Feed& feed) { return !feed.shape.empty(); });
    std::vector<std::size_t> along(main->shape.size());
    for (std::size_t axis = along.size(); axis-- > 0; index /= main->shape[axis]) {
        along[axis] = index % main->shape[axis];
    }
    return along;
}

std::optional<Pick> Drawing::pick() const {
    const Probe& probe = host().probe;
    if (probe.index == UINT32_MAX) {
        return std::nullopt;
    }
    Pick pick = {
        {.layer = recipe_.name, .index = unravel(probe.index)}, recipe_.name + " [", probe.depth};
    for (const std::size_t along : pick.picked.index) {
        pick.text += fmt::format("{}, ", along);
    }
    pick.text.replace(pick.text.size() - 2, 2, "]");
    const auto append = [&](Builtin::Role role, const char* label, std::vector<double>& to) {
        if (const Channel& channel = recipe_.channels[role]) {
            pick.text += label;
            pick.text +=
                decode(role == Builtin::tints && reads_texture ? Scalar::f32 : channel.scalar(),
                       std::span(probe.bits[role]).first(channel.components()), to);
        }
    };
    const bool has_vectors = recipe_.channels[Builtin::extras].channels() > 1;
    append(has_vectors ? Builtin::extras : Builtin::tints, " = ", pick.picked.value);
    append(Builtin::places, "\nat ", pick.picked.position);
    return pick;
}

} // namespace transom::present
