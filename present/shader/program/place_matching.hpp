// Matches a Place, by which the user says where an array goes, with what a shader declares.
#pragma once

#include "present/shader/program/interface.hpp"

namespace transom::present {

/// The place as messages show it: `"name"`, `set 0, binding 1` or `location 2`.
std::string describe(const Place& place);

/// The Place that names this declaration in messages: by its name if it has one, else by number.
Place place_of(const ShaderResource& resource);
Place place_of(const Varying& input);

bool matches(const Place& place, const ShaderResource& resource);
bool matches(const Place& place, const Varying& input);

/// The index of the Binding or Scratch whose place matches this declaration. Throws if two do.
template <class Item, class Part>
std::optional<std::size_t> find_match(const std::vector<Item>& all, const Part& part) {
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (matches(all[index].place, part) && std::exchange(found, index)) {
            throw Error(describe(place_of(part)) + " is given twice; leave one out");
        }
    }
    return found;
}

/// Throws for an array or a scratch buffer that no shader declares, and lists what they do declare.
void check_places(const ProgramSpec& spec, const Modules& modules);

} // namespace transom::present
