// How a work group divides its items. The threads of a team take neighbouring items, and move on
// together. On a GPU the whole group is one team. A CPU driver runs eight threads to their end before
// it starts the next eight, so there those are a team, with one stretch of memory to prefetch.

uint team_size() {
    return (view_flags & on_cpu) != 0 ? 8 : gl_WorkGroupSize.x;
}

// The thread's first item in its group, where each thread takes `share`.
uint first_in_group(uint share) {
    uint thread = gl_LocalInvocationID.x;
    return thread / team_size() * team_size() * share + thread % team_size();
}

// The thread's first of `count` items, and where its items end, if it takes runs of `neighbours`.
uvec2 my_share(uint count, uint neighbours) {
    uint share = count / (gl_NumWorkGroups.x * gl_WorkGroupSize.x * neighbours) + 1;
    uint first = (gl_WorkGroupID.x * gl_WorkGroupSize.x * share + first_in_group(share)) * neighbours;
    return uvec2(first, min(first + ((share - 1) * team_size() + 1) * neighbours, count));
}
