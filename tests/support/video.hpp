#pragma once

#include "support/pictures.hpp"

#include <cstdio>

namespace support {

inline bool has_program(const std::string& name) {
    return std::system(("command -v " + name + " >/dev/null").c_str()) == 0;
}

/// What a shell command prints.
inline std::string output_of(const std::string& command) {
    std::FILE* pipe = popen(command.c_str(), "r");
    std::string text;
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) {
        text += static_cast<char>(letter);
    }
    pclose(pipe);
    return text;
}

/// One pixel near the top left of each frame of a video, as ffmpeg decodes it.
inline Pixels frames_of(const std::string& path, const std::string& crop = "2:2:4:4") {
    const Environment name("VIDEO", path.c_str());
    const std::string bytes =
        output_of(R"(ffmpeg -v quiet -i "$VIDEO" -vsync passthrough -vf crop=)" + crop +
                  ",scale=1:1 -f rawvideo -pix_fmt rgba -");
    return pixels_of({0, 0, {bytes.begin(), bytes.end()}});
}

inline std::string size_of_video(const std::string& path) {
    const Environment name("VIDEO", path.c_str());
    return output_of(
        R"(ffprobe -v error -show_entries stream=width,height,avg_frame_rate -of csv=p=0 "$VIDEO")");
}

} // namespace support
