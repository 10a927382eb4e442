// All of Transom but <transom/vulkan.hpp>.
#pragma once

#include <transom/bridge.hpp>
#include <transom/survey.hpp>
#include <transom/viewer.hpp>
