#include "present/program/build.hpp"

#include "present/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr std::size_t most_kept = 32;

std::vector<VkDescriptorSetLayoutBinding> bindings_of(const Interface& interface) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(interface.descriptors.size());
    for (const Descriptor& descriptor : interface.descriptors) {
        bindings.push_back(
            {static_cast<std::uint32_t>(bindings.size()), descriptor.type, 1, descriptor.stage});
    }
    return bindings;
}

void check_shared_memory(const VkPhysicalDeviceLimits& limits, const Reflection& has) {
    if (has.shared_bytes > limits.maxComputeSharedMemorySize) {
        throw Error(fmt::format("it has {:.0f} bytes of shared memory, and this device's limit is "
                                "{}; use less",
                                has.shared_bytes, limits.maxComputeSharedMemorySize));
    }
}

/// The values become the module's defaults, so that the validator sees them before a driver does.
Words with_constants(const VkPhysicalDeviceLimits& limits, const Module& module,
                     const std::vector<std::uint64_t>& values) {
    const std::vector<Constant>& constants = module.reflection.constants;
    Words words = module.words;
    bool changed = false;
    for_each_instruction(words, [&](spv::Op opcode, std::span<std::uint32_t> operands) {
        if (opcode < spv::OpSpecConstantTrue || opcode > spv::OpSpecConstant) {
            return;
        }
        const auto constant = std::ranges::find(constants, operands[1], &Constant::id);
        if (constant == constants.end()) {
            return;
        }
        std::uint64_t bits = values[static_cast<std::size_t>(constant - constants.begin())];
        changed = changed || (bits != constant->bits && constant->number < first_own_constant);
        if (const std::size_t unused = 64 - 8 * constant->layout.size;
            is_signed(constant->layout.scalar)) {
            bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
        }
        if (opcode == spv::OpSpecConstant) {
            std::memcpy(&operands[2], &bits, operands.subspan(2).size_bytes());
        } else {
            operands.data()[-1] =
                3U << 16U | (bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse);
        }
    });
    if (changed) {
        try {
            const Reflection& usual = module.reflection;
            const Origin origin = validate(words);
            const Reflection now = reflect(words, origin, usual.entry.stage, usual.entry.name);
            if (!std::ranges::equal(usual.resources, now.resources, lie_alike, &Resource::layout,
                                    &Resource::layout)) {
                throw Error("a block has another size than its offsets were made for; leave its "
                            "array open, or size it with a definition");
            }
            check_shared_memory(limits, now);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: with these constants {}", module.name, error.what()));
        }
    }
    return words;
}

std::array<std::uint32_t, 3> group_of(const VkPhysicalDeviceLimits& limits, const Reflection& has,
                                      const std::vector<std::uint64_t>& values) {
    std::array<std::uint32_t, 3> group = {};
    double threads = 1;
    bool fits = true;
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        group[axis] = has.group[axis].size;
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (has.constants[index].number == has.group[axis].constant_id) {
                group[axis] = static_cast<std::uint32_t>(values[index]);
            }
        }
        threads *= group[axis];
        fits = fits && group[axis] >= 1 && group[axis] <= limits.maxComputeWorkGroupSize[axis];
    }
    if (!fits || threads > limits.maxComputeWorkGroupInvocations) {
        throw Error(fmt::format("its work group is {} x {} x {}, and this device takes from 1 to "
                                "{} threads; change its local_size",
                                group[0], group[1], group[2],
                                limits.maxComputeWorkGroupInvocations));
    }
    return group;
}

} // namespace

Build::Build(const interop::Gpu& gpu, const ProgramSpec& spec, Interface linked)
    : interface(std::move(linked)),
      layout(gpu.device(), bindings_of(interface), interface.push_bytes), gpu_(gpu), spec_(spec) {}

std::shared_ptr<const Specialised> Build::specialise(std::span<const std::byte> memory,
                                                     const Constants& own) {
    Values values;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::optional<LinkedStage>& stage = interface.stages[index];
        for (const Constant& constant :
             stage ? std::span(stage->module.reflection.constants) : std::span<const Constant>()) {
            const std::size_t offset = stage->constants_at + 8 * values[index].size();
            std::uint64_t& bits = values[index].emplace_back();
            std::memcpy(&bits, &memory[offset], constant.layout.size);
            if (const std::uint32_t number = constant.number - first_own_constant;
                !spec_.prologue.empty() && number < own.size()) {
                bits = own[number];
            }
        }
    }
    for (const auto& [known, specialised] : kept_) {
        if (known == values) {
            return specialised;
        }
    }
    kept_.emplace_front(values, std::make_shared<Specialised>(make(values, own)));
    kept_.resize(std::min(kept_.size(), most_kept));
    return kept_.front().second;
}

Specialised Build::make(const Values& values, const Constants& own) const {
    std::array<Words, 3> words;
    std::array<StageCode, 3> code = {StageCode{spec_.own_vertex, "main", &own}};
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (const std::optional<LinkedStage>& stage = interface.stages[index]) {
            words[index] = with_constants(gpu_.limits(), stage->module, values[index]);
            code[index] = {words[index], stage->module.reflection.entry.name.c_str()};
        }
    }
    Specialised made;
    if (const std::optional<LinkedStage>& compute = interface.stages[Interface::compute]) {
        check_shared_memory(gpu_.limits(), compute->module.reflection);
        made.group =
            group_of(gpu_.limits(), compute->module.reflection, values[Interface::compute]);
        made.compute = build_compute(gpu_, layout.get(), code[Interface::compute]);
    }
    made.graphics =
        build_graphics(gpu_, layout.get(), code[Interface::vertex], code[Interface::fragment],
                       spec_.raster, interface.vertex_buffers, interface.attributes);
    return made;
}

} // namespace transom::present
