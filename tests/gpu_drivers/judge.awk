# Reads the list of built-in shaders, and then the report of layer/statistics.cpp. Prints the most
# registers that each stage of each pipeline takes, and a line that starts "FAILED" for each
# problem. `device` is part of the right device's name, and `registers` the driver's name for that
# figure.

NR == FNR {
    sub(/.*\//, "")
    sub(/\.spv$/, "")
    uncompiled[$0]
    built_in++
    next
}

{
    stage = $2 " (" $3 ")"
    devices[$1]
    count = split($2, shaders, " ")
    for (i = 1; i <= count; i++) delete uncompiled[shaders[i]]
}

$4 == registers {
    variants[stage]++
    total++
    if ($5 + 0 > most[stage] + 0) most[stage] = $5
}

# Scratch memory, which NVK calls SLM, holds spills and arrays that did not fit into registers.
$4 ~ /^(Spill|Scratch size$|SLM Size$)/ && $5 > 0 {
    spilled[stage ": " $4] = $5
}

END {
    for (name in devices) {
        if (index(name, device)) printf "%s: %d stages of %d shaders\n", name, total, built_in
        else print "FAILED: it ran on " name ", not on " device
    }
    for (stage in variants) {
        printf "  %-72s %3d variants, at most %3d registers\n", stage, variants[stage], most[stage]
    }
    for (figure in spilled) print "FAILED: it spills in " figure " " spilled[figure]
    for (name in uncompiled) print "FAILED: " name " was never compiled; draw it in variants.cpp"
}
