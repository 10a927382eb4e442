#pragma once

#include "present/layers/common/builtin_spec.hpp"
#include "present/layers/common/host_slice.hpp"
#include "present/layers/common/shader_inputs.hpp"

#include <optional>
#include <utility>
#include <vector>

namespace transom::present {

/// Gets from the ids round the cursor to an element's exact numbers. probe.comp copies its bits out
/// of the arrays, unconverted, so that the host can print a double or a 64-bit integer in full.
class ElementProbe {
public:
    ElementProbe(const BuiltinSpec& spec, HostSlice<glsl::Probe> probe)
        : spec_(spec), probe_(probe) {}

    /// `known_index` is taken if `ids` has no element of the layer.
    void record(const DrawContext& context, const ShaderInputs& inputs, const IdWindow& ids,
                std::uint32_t known_index) const;

    // Once the picture has finished.
    /// Nothing if no element is under the cursor.
    [[nodiscard]] std::optional<std::size_t> index() const noexcept;
    /// What an element has. A texture's colours arrive as floats.
    struct Parts {
        bool from_texture;
        bool has_value;
        bool has_position;
    };
    /// `along_axes` is that index in the array's shape.
    [[nodiscard]] Pick describe(std::vector<std::size_t> along_axes, Parts parts) const;

private:
    const BuiltinSpec& spec_;
    HostSlice<glsl::Probe> probe_;
};

} // namespace transom::present
