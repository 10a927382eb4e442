#version 460
#extension GL_GOOGLE_include_directive : require
#include "cell_faces.glsl"
#include "../common/triangles_frag.glsl"
