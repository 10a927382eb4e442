// PPM and PGM, as text or binary. stb_image reads only the binary kinds, and does not scale them.
#include "examples/pictures/formats.hpp"

#include <algorithm>
#include <charconv>

namespace example::formats {
namespace {

class Scanner {
public:
    Scanner(std::string_view text, std::string_view format) : rest_(text), format_(format) {}

    /// The next decimal number. It also consumes the one space or comment that ends the number,
    /// since binary data may start right after. A text file's last number need not have one.
    unsigned number() {
        while (skip_separator()) {
        }
        unsigned value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        if (error != std::errc{} || !(rest_.empty() || skip_separator())) {
            throw damaged(format_, "a number is malformed");
        }
        return value;
    }

    /// A binary number, with its high byte first.
    unsigned binary(std::size_t bytes) {
        require(bytes);
        unsigned value = 0;
        for (const char byte : rest_.substr(0, bytes)) {
            value = value << 8U | static_cast<unsigned char>(byte);
        }
        rest_.remove_prefix(bytes);
        return value;
    }

    void require(std::size_t bytes) const {
        if (rest_.size() < bytes) {
            throw truncated(format_);
        }
    }

    /// The format has one byte between the header and the data, but some files end that line with
    /// CR LF or a comment. This skips those, if the file is longer than its data by just that much.
    void finish_header(std::size_t data_bytes) {
        const std::string_view extra = rest_.substr(0, rest_.size() - data_bytes);
        const bool ends_line = extra.ends_with('\n') && extra.find('\n') + 1 == extra.size();
        if (ends_line &&
            (extra.front() == '#' || (extra.size() == 1 && rest_.data()[-1] != '\n'))) {
            rest_.remove_prefix(extra.size());
        }
    }

private:
    bool skip_separator() {
        require(1);
        if (rest_.front() == '#') {
            rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
            require(1);
        }
        const bool is_space =
            rest_.front() == ' ' || (rest_.front() >= '\t' && rest_.front() <= '\r');
        rest_.remove_prefix(is_space ? 1 : 0);
        return is_space;
    }

    std::string_view rest_;
    std::string_view format_;
};

} // namespace

Picture decode_netpbm(std::string_view file) {
    const bool is_grey = file[1] == '2' || file[1] == '5';
    const bool is_text = file[1] == '2' || file[1] == '3';
    const std::string_view format = is_grey ? "PGM" : "PPM";
    Scanner scanner(file.substr(2), format);
    const unsigned width = scanner.number();
    const unsigned height = scanner.number();
    const unsigned white = scanner.number();
    check_size(width, height);
    if (white < 1 || white > 65535) {
        throw damaged(format, "its maximum value is not 1 to 65535");
    }
    const std::size_t bytes = white > 255 && !is_text ? 2 : 1;
    const std::size_t data_bytes = bytes * width * height * (is_grey ? 1 : 3);
    scanner.require(data_bytes);
    if (!is_text) {
        scanner.finish_header(data_bytes);
    }

    const auto sample = [&] {
        const unsigned value = is_text ? scanner.number() : scanner.binary(bytes);
        if (value > white) {
            throw damaged(format, "a sample is over its maximum value");
        }
        return static_cast<std::uint8_t>((value * 255 + white / 2) / white);
    };
    Picture picture = blank_picture(width, height);
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        std::uint8_t* pixel = &picture.rgba[at];
        pixel[0] = sample();
        pixel[1] = is_grey ? pixel[0] : sample();
        pixel[2] = is_grey ? pixel[0] : sample();
        pixel[3] = 255;
    }
    return picture;
}

} // namespace example::formats
