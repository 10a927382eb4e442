#include "present/targets/target_list.hpp"

#include <algorithm>
#include <utility>

namespace transom::present {

Target::Status TargetList::poll(VkExtent2D picture) {
    Target::Status all;
    for (Entry& entry : entries_) {
        const Target::Status own =
            entry.target->poll(all.new_size ? all.new_size->extent : picture);
        entry.wants_picture = own.wants_picture;
        entry.is_behind = entry.is_behind || own.has_lost_picture;
        all.is_watched = all.is_watched || own.is_watched;
        all.has_user = all.has_user || own.has_user;
        all.paces_lockstep = all.paces_lockstep || own.paces_lockstep;
        all.wants_picture = all.wants_picture || own.wants_picture;
        all.next_poll = std::min(all.next_poll, own.next_poll);
        all.new_size = all.new_size ? all.new_size : own.new_size;
        all.events.insert(all.events.end(), own.events.begin(), own.events.end());
    }
    return all;
}

void TargetList::invalidate() noexcept {
    for (Entry& entry : entries_) {
        entry.is_behind = true;
    }
}

bool TargetList::is_behind() const noexcept {
    return std::ranges::any_of(
        entries_, [](const Entry& entry) { return entry.wants_picture && entry.is_behind; });
}

std::optional<VkExtent2D> TargetList::acquire(VkExtent2D picture) {
    std::optional<VkExtent2D> first;
    for (Entry& entry : entries_) {
        const std::optional<VkExtent2D> size =
            entry.wants_picture ? entry.target->acquire(first.value_or(picture)) : std::nullopt;
        entry.wants_picture = size.has_value();
        first = first ? first : size;
    }
    return first;
}

void TargetList::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    for (Entry& entry : entries_) {
        entry.is_recorded = entry.wants_picture && entry.is_behind;
        if (entry.is_recorded) {
            entry.target->record(commands, picture, size);
        }
    }
}

void TargetList::present() {
    for (Entry& entry : entries_) {
        if (std::exchange(entry.is_recorded, false)) {
            entry.wants_picture = entry.is_behind = false;
            entry.target->present();
        }
    }
}

} // namespace transom::present
