#pragma once

#include <random>
#include <string>
#include <vector>

namespace dumpscope::test {

/// Copies of `original` that are cut off, or have a few bytes changed, dropped or repeated. Always the same ones.
inline std::vector<std::string> mutations(const std::string& original, std::size_t count = 400) {
    std::mt19937 random(1);
    std::vector<std::string> copies(count, original);
    for (std::string& copy : copies) {
        for (auto edits = 1 + random() % 3; edits > 0 && !copy.empty(); --edits) {
            const std::size_t at = random() % copy.size();
            switch (random() % 6) {
            case 0:
                copy.resize(at);
                break;
            case 1:
                copy.erase(at, random() % 8);
                break;
            case 2:
                copy.insert(at, copy.substr(at, random() % 16));
                break;
            case 3:
                copy[at] = original[random() % original.size()];
                break;
            default:
                copy[at] = static_cast<char>(random());
            }
        }
    }
    return copies;
}

} // namespace dumpscope::test
