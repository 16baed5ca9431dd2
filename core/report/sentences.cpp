#include "core/report/sentences.h"

#include "core/base/language.h"

#include <fmt/core.h>

namespace dumpscope {

std::string paragraph(const std::vector<std::string>& sentences) {
    // Chinese has no space between sentences.
    return listText(sentences, currentLanguage() == Language::Chinese ? "" : " ");
}

std::string listText(const std::vector<std::string>& items, std::string_view separator) {
    std::string text;
    for (const std::string& item : items) {
        if (!text.empty() && !item.empty()) {
            text += separator;
        }
        text += item;
    }
    return text;
}

std::string withRemark(std::string_view text, std::string_view remark) {
    return remark.empty() ? std::string(text) : fmt::format("{} ({})", text, remark);
}

} // namespace dumpscope
