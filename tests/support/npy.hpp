#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace support {

/// A ".npy" file of version 1. The Python tests have NumPy itself read them.
struct Npy {
    explicit Npy(const std::string& file) {
        const std::size_t length =
            static_cast<unsigned char>(file.at(8)) + 256U * static_cast<unsigned char>(file.at(9));
        header = file.substr(10, file.find('}') - 9);
        data = file.substr(10 + length);
    }

    template <class T = std::uint32_t>
    [[nodiscard]] std::vector<T> values() const {
        std::vector<T> all(data.size() / sizeof(T));
        data.copy(reinterpret_cast<char*>(all.data()), all.size() * sizeof(T));
        return all;
    }

    std::string header;
    std::string data;
};

inline std::string npy_header(const std::string& descr, const std::string& shape) {
    return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}";
}

} // namespace support
