#pragma once

#include "present/layers/listed_layer.hpp"
#include "present/ranks/step_channel.hpp"

namespace transom::present {

/// What a rank is in when it posts a message. A picture may fall due only in the first three.
enum class RankCall { step, pause, wait, draw, capture, record, write, close };

/// Why the ranks cannot go on together, and the rank that is the cause.
struct Discord {
    Error error;
    int rank;
};

/// For the verdict that ends a viewer. Nothing if a rank has only closed it. The rank and the
/// layers are those of the caller.
std::optional<Discord> discord_in(const StepMessage& verdict, int rank, const Layers& layers);

} // namespace transom::present
