// Declare the work group's size first.

shared uint group_sums[gl_WorkGroupSize.x];

// The sum of the terms of the threads before this one. All threads must call it.
uint sum_before(uint term, out uint total) {
    uint thread = gl_LocalInvocationID.x;
    uint sum = term;
    group_sums[thread] = sum;
    barrier();
    for (uint reach = 1; reach < gl_WorkGroupSize.x; reach *= 2) {
        sum += mix(0u, group_sums[max(thread, reach) - reach], thread >= reach);
        barrier();
        group_sums[thread] = sum;
        barrier();
    }
    total = group_sums[gl_WorkGroupSize.x - 1];
    return sum - term;
}
