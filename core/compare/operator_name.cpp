#include "core/compare/operator_name.h"

#include "core/base/text.h"
#include "core/formats/cann/file_name.h"

#include <array>

namespace dumpscope {
namespace {

struct Digits {
    std::size_t at;
    std::size_t size;
};

Digits digitsBefore(std::string_view text, std::size_t end) {
    const std::size_t at = text.substr(0, end).find_last_not_of("0123456789") + 1;
    return {at, end - at};
}

/// "-op12" of MindSpore; "trans_Cast_12" of the graph engine; ".12.forward" and ".forward.12" of msprobe.
Digits runningNumber(std::string_view name) {
    const Digits last = digitsBefore(name, name.size());
    const std::string_view before = name.substr(0, last.at);
    if (before.ends_with("-op") || before.ends_with("ward.") || before.ends_with("_grad.") ||
        (before.ends_with('_') && before.starts_with("trans_"))) {
        return last;
    }
    if (name.ends_with(".forward") || name.ends_with(".backward")) {
        return digitsBefore(name, name.rfind('.'));
    }
    return {name.size(), 0};
}

/// msprobe's names for the same things under MindSpore and under PyTorch.
std::string inPyTorchTerms(std::string_view name) {
    constexpr auto kTerms =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"Cell.", "Module."},
                                                                      {"Mint.", "Torch."},
                                                                      {"MintFunctional.", "Functional."},
                                                                      {"MintDistributed.", "Distributed."}});
    for (const auto& [from, to] : kTerms) {
        if (name.starts_with(from)) {
            return std::string(to).append(name.substr(from.size()));
        }
    }
    return std::string(name);
}

} // namespace

std::optional<std::string> withPrefixReplaced(std::string_view name, std::string_view prefix,
                                              std::string_view replacement) {
    const std::string plain = inPyTorchTerms(name);
    const std::string start = cann::fileSpelling(inPyTorchTerms(prefix));
    return cann::fileSpelling(plain).starts_with(start)
               ? std::optional(std::string(replacement).append(plain, start.size()))
               : std::nullopt;
}

OperatorName::OperatorName(std::string_view name) {
    const std::string plain = inPyTorchTerms(name);
    const Digits digits = runningNumber(plain);
    std::string spelled = cann::fileSpelling(plain);
    isNumbered = digits.size > 0;
    number = parseNumber<std::uint64_t>(std::string_view(plain).substr(digits.at, digits.size)).value_or(0);
    stem = Hash().add(spelled.erase(digits.at, digits.size)).value();
}

} // namespace dumpscope
