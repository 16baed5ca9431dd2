#include "core/compare/operator_name.h"

#include "core/base/text.h"
#include "core/ops/names.h"

namespace dumpscope {

std::optional<std::string> withPrefixReplaced(std::string_view name, std::string_view prefix,
                                              std::string_view replacement) {
    const std::string plain = inPyTorchTerms(name);
    const std::string start = fileSpelling(inPyTorchTerms(prefix));
    if (!fileSpelling(plain).starts_with(start)) {
        return std::nullopt;
    }
    return std::string(replacement).append(plain, start.size());
}

OperatorName::OperatorName(std::string_view name) {
    const std::string plain = inPyTorchTerms(name);
    const std::string_view digits = runningNumber(plain);
    isNumbered = !digits.empty();
    number = parseNumber<std::uint64_t>(digits).value_or(0);
    stem = Hash()
               .add(fileSpelling(plain).erase(static_cast<std::size_t>(digits.data() - plain.data()), digits.size()))
               .value();
}

} // namespace dumpscope
