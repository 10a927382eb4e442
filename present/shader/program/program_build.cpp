#include "present/shader/program/program_build.hpp"

#include "present/shader/spirv/deep_stack.hpp"
#include "present/shader/spirv/layouts.hpp"
#include "present/shader/spirv/module_limits.hpp"
#include "present/shader/spirv/opaque_uniforms.hpp"
#include "present/shader/spirv/reversed_depth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr std::size_t most_cached = 32;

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

/// The stage's module with these values as its constants' defaults. Writing them into the module,
/// instead of a VkSpecializationInfo, lets the validator check them before a driver gets them.
Words with_constants(const VkPhysicalDeviceLimits& limits, const LinkedStage& stage,
                     const std::vector<std::uint64_t>& values) {
    const Module& module = stage.module;
    const std::vector<SpecConstant>& constants = module.reflection.constants;
    Words words = module.words;
    bool changed = false;
    for_each_instruction(words, [&](spv::Op opcode, std::span<std::uint32_t> operands) {
        if (opcode < spv::OpSpecConstantTrue || opcode > spv::OpSpecConstant) {
            return;
        }
        const auto constant = std::ranges::find(constants, operands[1], &SpecConstant::id);
        if (constant == constants.end()) {
            return;
        }
        std::uint64_t bits = values[static_cast<std::size_t>(constant - constants.begin())];
        changed = changed || (bits != constant->bits && constant->number < first_builtin_constant);
        if (const std::size_t unused = 64 - 8 * constant->layout.size;
            is_signed(constant->layout.scalar)) {
            bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
        }
        if (opcode == spv::OpSpecConstant) {
            std::memcpy(&operands[2], &bits, operands.subspan(2).size_bytes());
        } else {
            // A boolean's value is its opcode, in the word before the operands.
            operands.data()[-1] =
                3U << 16U | (bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse);
        }
    });
    if (changed) {
        try {
            const Reflection& usual = module.reflection;
            const SourceLanguage language = validate(words);
            Reflection now = reflect(words, language, usual.entry.stage, usual.entry.name);
            std::erase_if(now.resources, [&](const ShaderResource& resource) {
                return std::ranges::count(stage.table_blocks, resource.id) > 0;
            });
            if (!std::ranges::equal(usual.resources, now.resources, same_layout,
                                    &ShaderResource::layout, &ShaderResource::layout)) {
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

/// Checks lavapipe's lower limits, and applies the workaround of opaque_uniforms.hpp.
Words for_lavapipe(const LinkedStage& stage, const Words& words) {
    const Module& module = stage.module;
    try {
        // Measure the specialised module: constants can remove code, and can size arrays.
        check_lavapipe_limits(module.reflection.constants.empty() ? words : specialise(words, {}));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", module.name, error.what()));
    }
    // A built-in layer's block is laid out so that lavapipe does not inline it, and is left alone.
    std::vector<std::uint32_t> blocks = stage.table_blocks;
    for (const ShaderResource& block : module.reflection.resources) {
        if ((block.kind == ShaderResource::Kind::uniform ||
             block.kind == ShaderResource::Kind::push) &&
            !block.layout.type_name.starts_with(builtin_prefix)) {
            blocks.push_back(block.id);
        }
    }
    return with_opaque_uniforms(words, module.reflection.entry, blocks);
}

/// The workgroup size with these constants. Throws if the device does not allow it.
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

ProgramBuild::ProgramBuild(const interop::VulkanDevice* gpu,
                           std::shared_ptr<const ProgramSpec> spec, Interface linked)
    : interface(std::move(linked)),
      layout(gpu != nullptr
                 ? std::optional<PipelineLayout>(std::in_place, gpu->device(),
                                                 bindings_of(interface), interface.push_bytes)
                 : std::nullopt),
      gpu_(gpu), spec_(std::move(spec)) {}

std::shared_ptr<const SpecialisedPipelines>
ProgramBuild::specialise(std::span<const std::byte> memory, const Constants& builtin) {
    Values values;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::optional<LinkedStage>& stage = interface.stages[index];
        for (const SpecConstant& constant : stage ? std::span(stage->module.reflection.constants)
                                                  : std::span<const SpecConstant>()) {
            const std::size_t offset = stage->constants_at + 8 * values[index].size();
            std::uint64_t& bits = values[index].emplace_back();
            std::memcpy(&bits, &memory[offset], constant.layout.size);
            if (const std::uint32_t number = constant.number - first_builtin_constant;
                !spec_->prologue.empty() && number < builtin.size()) {
                bits = builtin[number];
            }
        }
    }
    std::unique_lock lock(cache_mutex_);
    for (const auto& [known, known_builtin, specialised] : cache_) {
        if (known == values && known_builtin == builtin) {
            return specialised;
        }
    }
    lock.unlock();
    auto made = std::make_shared<const SpecialisedPipelines>(make(values, builtin));
    lock.lock();
    cache_.emplace_front(values, builtin, made);
    cache_.resize(std::min(cache_.size(), most_cached));
    return made;
}

SpecialisedPipelines ProgramBuild::make(const Values& values, const Constants& builtin) const {
    std::array<Words, 3> words;
    std::array<StageCode, 3> code = {StageCode{spec_->builtin_vertex, "main", &builtin}};
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (const std::optional<LinkedStage>& stage = interface.stages[index]) {
            run_on_deep_stack([&] {
                words[index] = with_constants(limits_of(gpu_), *stage, values[index]);
                drop_unroll_hints(words[index]);
                if (index == Interface::fragment && spec_->prologue.empty()) {
                    words[index] = with_reversed_depth(words[index]);
                }
                if (is_lavapipe(gpu_)) {
                    words[index] = for_lavapipe(*stage, words[index]);
                }
            });
            code[index] = {words[index], stage->module.reflection.entry.name.c_str()};
        }
    }
    SpecialisedPipelines made;
    if (const std::optional<LinkedStage>& compute = interface.stages[Interface::compute]) {
        check_shared_memory(limits_of(gpu_), compute->module.reflection);
        made.group =
            group_of(limits_of(gpu_), compute->module.reflection, values[Interface::compute]);
    }
    if (gpu_ == nullptr) {
        return made;
    }
    if (interface.stages[Interface::compute]) {
        made.compute = build_compute(*gpu_, layout->get(), code[Interface::compute]);
    }
    Raster raster = spec_->raster;
    if (!spec_->prologue.empty()) {
        raster.has_depth = (builtin[pass_flags_constant] & pass_has_depth_flag) != 0;
    }
    raster.has_ids = (builtin[pass_flags_constant] & pass_has_ids_flag) != 0;
    raster.is_transparent = (builtin[pass_flags_constant] & pass_is_transparent_flag) != 0;
    made.graphics =
        build_graphics(*gpu_, layout->get(), code[Interface::vertex], code[Interface::fragment],
                       raster, interface.vertex_buffers, interface.attributes);
    gpu_->labels().name(made.compute.get(), "user's shader: compute");
    gpu_->labels().name(made.graphics.get(), "user's shader: graphics");
    return made;
}

} // namespace transom::present
