// Which part of a shader a Place means.
#pragma once

#include "present/program/interface.hpp"

namespace transom::present {

/// `"name"`, `set 0, binding 1` or `location 2`.
std::string describe(const Place& place);

/// What a user would call it.
Place place_of(const Resource& resource);
Place place_of(const Varying& input);

bool means(const Place& place, const Resource& resource);
bool means(const Place& place, const Varying& input);

/// The index of the one binding or scratch buffer that means this part. Throws if two do.
template <class Placed, class Part>
std::optional<std::size_t> find_placed(const std::vector<Placed>& all, const Part& part) {
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (means(all[index].place, part) && std::exchange(found, index)) {
            throw Error(describe(place_of(part)) + " is given twice; leave one out");
        }
    }
    return found;
}

/// Throws, listing what there is, for an array or a scratch buffer that no shader declares.
void check_places(const ProgramSpec& spec, const Modules& modules);

} // namespace transom::present
