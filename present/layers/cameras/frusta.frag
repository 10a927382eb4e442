#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/segments_frag.glsl"
