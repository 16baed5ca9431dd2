#include "core/report/report.h"

#include "core/base/language.h"

namespace dumpscope {
namespace {

struct Display {
    std::string operator()(std::monostate /*unknown*/) const { return {}; }
    std::string operator()(bool flag) const { return flag ? "yes" : "no"; }
    std::string operator()(const Number& number) const { return shortText(number); }
    std::string operator()(std::string_view text) const { return std::string(text); }
    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(const Shape* shape) const { return shapeText(*shape); }

    std::string operator()(const CellList& list) const {
        std::string text;
        for (const Cell& item : list.items) {
            text += (text.empty() ? "" : ", ") + displayText(item);
        }
        return text;
    }

    std::string operator()(const CellRecord& record) const {
        std::string text;
        for (const auto& [name, value] : record.fields) {
            text += (text.empty() ? "" : "; ") + std::string(name) + "=" + displayText(value);
        }
        return text;
    }
};

} // namespace

std::string_view keywordText(std::string_view keyword) {
    [[maybe_unused]] const auto forLinguist = [] {
        return std::array{translated("origin"),   translated("received"), translated("inherited"),
                          translated("expected"), translated("certain"),  translated("likely"),
                          translated("possible")};
    };
    const char* translation = findTranslation(keyword);
    return translation != nullptr ? translation : keyword;
}

std::string displayText(const Cell& cell) {
    return std::visit(Display(), static_cast<const Cell::variant&>(cell));
}

} // namespace dumpscope
