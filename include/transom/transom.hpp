// All of Transom but <transom/vulkan.hpp> and <transom/math.h>.
#pragma once

#include <transom/bridge.hpp>
#include <transom/log.hpp>
#include <transom/survey.hpp>
#include <transom/viewer.hpp>
