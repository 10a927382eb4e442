#include "present/shader/spirv/reflect.hpp"

#include "present/shader/spirv/glsl.hpp"
#include "present/shader/spirv/layouts.hpp"
#include "present/shader/spirv/shader_types.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <spirv_cross/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <set>

namespace transom::present {
namespace {

/// Returns a set of ids that has every variable which the entry point may write. It starts from the
/// targets of stores and atomics, and from all arguments of calls, and follows each pointer back to
/// the variable that it was derived from.
std::set<std::uint32_t> find_written(const Words& words, std::uint32_t entry_function) {
    struct Function {
        std::vector<std::uint32_t> callees;
        std::vector<std::uint32_t> targets;
    };
    std::map<std::uint32_t, Function> functions;
    std::multimap<std::uint32_t, std::uint32_t> made_from;
    Function* current = &functions[0];
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpFunction) {
            current = &functions[operands[1]];
        } else if (opcode == spv::OpFunctionCall) {
            current->callees.push_back(operands[2]);
            current->targets.insert(current->targets.end(), operands.begin() + 3, operands.end());
        } else if (opcode == spv::OpStore || opcode == spv::OpAtomicStore ||
                   opcode == spv::OpCopyMemory) {
            current->targets.push_back(operands[0]);
        } else if (opcode == spv::OpExtInst && operands.size() == 6 &&
                   (operands[3] == GLSLstd450Modf || operands[3] == GLSLstd450Frexp)) {
            current->targets.push_back(operands[5]);
        } else if (opcode > spv::OpAtomicStore && opcode <= spv::OpAtomicXor) {
            current->targets.push_back(operands[2]);
        } else if ((opcode >= spv::OpAccessChain && opcode <= spv::OpPtrAccessChain) ||
                   opcode == spv::OpCopyObject) {
            made_from.emplace(operands[1], operands[2]);
        } else if (opcode == spv::OpSelect || opcode == spv::OpPhi) {
            for (const std::uint32_t operand : operands.subspan(2)) {
                made_from.emplace(operands[1], operand);
            }
        }
    });
    std::set<std::uint32_t> reached;
    for (std::vector<std::uint32_t> next = {entry_function}; !next.empty();) {
        const std::uint32_t id = next.back();
        next.pop_back();
        if (!reached.insert(id).second) {
            continue;
        }
        if (const auto function = functions.find(id); function != functions.end()) {
            next.insert(next.end(), function->second.callees.begin(),
                        function->second.callees.end());
            next.insert(next.end(), function->second.targets.begin(),
                        function->second.targets.end());
        }
        for (auto [source, end] = made_from.equal_range(id); source != end; ++source) {
            next.push_back(source->second);
        }
    }
    return reached;
}

ShaderEntryPoint choose_entry(const std::vector<ShaderEntryPoint>& entries,
                              spv::ExecutionModel stage, const std::string& name) {
    const auto in_stage = std::ranges::count(entries, stage, &ShaderEntryPoint::stage);
    std::string all;
    for (const ShaderEntryPoint& entry : entries) {
        if (entry.stage == stage &&
            (name.empty() ? in_stage == 1 || entry.name == "main" : entry.name == name)) {
            return entry;
        }
        all +=
            fmt::format("{}{} ({})", all.empty() ? "" : ", ", entry.name, stage_name(entry.stage));
    }
    if (name.empty() && in_stage > 1) {
        throw Error(fmt::format("it has several {} entry points; pick one of {} with "
                                "ShaderSource::entry",
                                stage_name(stage), all));
    }
    throw Error(fmt::format("it has no {} entry point{}, only {}", stage_name(stage),
                            name.empty() ? "" : " \"" + name + "\"", all));
}

std::string why_unsupported(const ParsedModule& module, const spirv_cross::SPIRType& type) {
    if (!type.array.empty()) {
        return "an array of descriptors; declare each by itself";
    }
    if (type.basetype != spirv_cross::SPIRType::Image &&
        type.basetype != spirv_cross::SPIRType::SampledImage) {
        return "";
    }
    const bool is_plain = type.image.dim == spv::Dim2D && !type.image.arrayed && !type.image.ms &&
                          !type.image.depth &&
                          module.get_type(type.image.type).basetype == spirv_cross::SPIRType::Float;
    return is_plain ? "" : "not a plain 2D texture of floats; use a sampler2D, or a buffer";
}

void add_resources(const ParsedModule& module, ShaderTypes& types, Reflection& to) {
    using Kind = ShaderResource::Kind;
    const spirv_cross::ShaderResources all = module.get_shader_resources();
    const auto used = module.get_active_interface_variables();
    const auto add = [&](const auto& list, Kind kind, const char* unsupported = nullptr) {
        for (const spirv_cross::Resource& found : list) {
            ShaderResource resource = {
                .kind = kind,
                .id = found.id,
                .set = module.get_decoration(found.id, spv::DecorationDescriptorSet),
                .binding = module.get_decoration(found.id, spv::DecorationBinding),
                .layout = types.describe(module.get_type(found.base_type_id)),
                .unsupported = unsupported != nullptr
                                   ? unsupported
                                   : why_unsupported(module, module.get_type(found.type_id)),
                .is_used = used.contains(found.id)};
            resource.layout.name = module.get_name(found.id);
            to.resources.push_back(std::move(resource));
        }
    };
    add(all.storage_buffers, Kind::storage);
    add(all.uniform_buffers, Kind::uniform);
    add(all.push_constant_buffers, Kind::push);
    add(all.sampled_images, Kind::sampled_texture);
    add(all.separate_images, Kind::texture);
    add(all.separate_samplers, Kind::sampler);
    add(all.storage_images, Kind::other, "a storage image; use a scratch buffer");
    add(all.subpass_inputs, Kind::other, "an input attachment; use a sampler2D");
    add(all.acceleration_structures, Kind::other, "an acceleration structure; do without");
}

/// Records which members of each uniform block are read. Loading a block whole reads them all.
void find_used_members(const Words& words, Reflection& to) {
    std::map<std::uint32_t, std::uint32_t> constants;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpConstant) {
            constants[operands[1]] = operands[2];
        }
        const bool is_chain = opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain;
        if (!is_chain && opcode != spv::OpLoad && opcode != spv::OpCopyObject) {
            return;
        }
        const auto block = std::ranges::find(to.resources, operands[2], &ShaderResource::id);
        if (block == to.resources.end() || block->kind != ShaderResource::Kind::uniform) {
            return;
        }
        for (std::size_t index = 0; index < block->layout.members.size(); ++index) {
            if (!is_chain || operands.size() < 4 || constants[operands[3]] == index) {
                block->used_offsets.push_back(block->layout.members[index].offset);
            }
        }
    });
}

std::vector<Varying> varyings_of(const ParsedModule& module, ShaderTypes& types,
                                 const spirv_cross::SmallVector<spirv_cross::Resource>& list) {
    std::vector<Varying> varyings;
    for (const spirv_cross::Resource& found : list) {
        Varying varying = {
            module.get_decoration(found.id, spv::DecorationLocation),
            module.get_decoration(found.id, spv::DecorationComponent),
            types.describe(module.get_type(module.get_type(found.type_id).parent_type))};
        varying.layout.name = module.get_name(found.id);
        if (!module.has_decoration(found.id, spv::DecorationLocation)) {
            varying.location =
                module.get_member_decoration(found.base_type_id, 0, spv::DecorationLocation);
        }
        varyings.push_back(std::move(varying));
    }
    return varyings;
}

void add_constants(const ParsedModule& module, ShaderTypes& types, Reflection& to) {
    for (const spirv_cross::SpecializationConstant& found : module.get_specialization_constants()) {
        const spirv_cross::SPIRConstant& value = module.get_constant(found.id);
        Layout layout = types.describe(module.get_type(value.constant_type));
        layout.name = module.get_name(found.id);
        const std::uint64_t bits = layout.size == 8 ? value.scalar_u64() : value.scalar();
        to.constants.push_back({found.constant_id, found.id, std::move(layout), bits});
    }
}

double packed_bytes(const Layout& layout) {
    auto bytes = static_cast<double>(size_of(layout.scalar) * layout.rows * layout.columns);
    for (const Layout& member : layout.members) {
        bytes +=
            packed_bytes(member) * static_cast<double>(std::max<std::size_t>(layout.length, 1));
    }
    return bytes;
}

void add_group(const ParsedModule& module, Reflection& to) {
    std::array<spirv_cross::SpecializationConstant, 3> sides = {};
    const std::uint32_t whole =
        module.get_work_group_size_specialization_constants(sides[0], sides[1], sides[2]);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        WorkgroupSize& side = to.group[axis];
        side.size = module.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
        if (sides[axis].id != 0) {
            side = {module.evaluate_constant_u32(sides[axis].id), sides[axis].constant_id};
        } else if (whole != 0) {
            side.size = module.get_constant(whole).scalar(0, axis);
        }
    }
}

Reflection reflect_or_throw(const Words& words, SourceLanguage language,
                            std::optional<spv::ExecutionModel> stage, const std::string& entry) {
    ParsedModule module(words);
    ShaderTypes types(module, language);
    Reflection found;
    for (const spirv_cross::EntryPoint& point : module.get_entry_points_and_stages()) {
        found.entries.push_back({point.name, point.execution_model});
    }
    std::ranges::sort(found.entries, {}, &ShaderEntryPoint::name);
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpCapability) {
            found.capabilities.push_back(static_cast<spv::Capability>(operands[0]));
        } else if (opcode == spv::OpExtension) {
            found.extensions.push_back(literal_string(operands));
        }
    });
    add_constants(module, types, found);
    if (!stage) {
        // SPIRV-Cross lists only the resources of the current entry point.
        for (const ShaderEntryPoint& each : found.entries) {
            module.set_entry_point(each.name, each.stage);
            add_resources(module, types, found);
        }
        std::ranges::stable_sort(found.resources, {}, &ShaderResource::id);
        const auto twice = std::ranges::unique(found.resources, {}, &ShaderResource::id);
        found.resources.erase(twice.begin(), twice.end());
        return found;
    }
    found.entry = choose_entry(found.entries, *stage, entry);
    module.set_entry_point(found.entry.name, *stage);
    const std::uint32_t entry_function = module.get_entry_point(found.entry.name, *stage).self;
    add_resources(module, types, found);
    find_used_members(words, found);
    const std::set<std::uint32_t> written = find_written(words, entry_function);
    for (ShaderResource& resource : found.resources) {
        resource.is_written = written.contains(resource.id);
    }
    const spirv_cross::ShaderResources all = module.get_shader_resources();
    found.inputs = varyings_of(module, types, all.stage_inputs);
    found.outputs = varyings_of(module, types, all.stage_outputs);
    if (*stage == spv::ExecutionModelGLCompute) {
        add_group(module, found);
        for_each_instruction(words, [&](spv::Op opcode, auto operands) {
            if (opcode == spv::OpVariable && operands[2] == spv::StorageClassWorkgroup) {
                found.shared_bytes += packed_bytes(
                    types.describe(module.get_type(module.get_type(operands[0]).parent_type)));
            }
        });
    }
    module.update_active_builtins();
    found.writes_point_size =
        module.has_active_builtin(spv::BuiltInPointSize, spv::StorageClassOutput);
    return found;
}

} // namespace

Reflection reflect(const Words& words, SourceLanguage language,
                   std::optional<spv::ExecutionModel> stage, const std::string& entry) {
    try {
        return reflect_or_throw(words, language, stage, entry);
    } catch (const spirv_cross::CompilerError& error) {
        throw Error(fmt::format("SPIRV-Cross cannot read its interface: {}", error.what()));
    }
}

} // namespace transom::present
