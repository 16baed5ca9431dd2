#include "core/report/report.h"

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

std::string displayText(const Cell& cell) {
    return std::visit(Display(), static_cast<const Cell::variant&>(cell));
}

} // namespace dumpscope
