#version 460
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"
#include "../common/triangles_frag.glsl"
