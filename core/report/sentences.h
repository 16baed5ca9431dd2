#pragma once

#include <string>
#include <utility>
#include <vector>

namespace dumpscope {

/// Pairs of a label and its text.
using Details = std::vector<std::pair<std::string, std::string>>;

/// Whole sentences as a paragraph. Empty ones are left out.
std::string paragraph(const std::vector<std::string>& sentences);

/// Items as a list. Empty ones are left out.
std::string listText(const std::vector<std::string>& items, std::string_view separator = ", ");

/// "Mul-op1 (step 1, rank 2)", or the text alone if the remark is empty.
std::string withRemark(std::string_view text, std::string_view remark);

} // namespace dumpscope
