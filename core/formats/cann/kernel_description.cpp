#include "core/formats/cann/kernel_description.h"

#include "core/base/file.h"
#include "core/formats/json.h"

namespace dumpscope::cann {
namespace {

void addArguments(std::vector<KernelArgument>& arguments, const JsonValue& list, Direction io) {
    for (const JsonValue& item : jsonItems(list)) {
        // An argument that takes any number of tensors is described inside a list of its own.
        const JsonValue& argument = jsonItems(item).empty() ? item : jsonItems(item).front();
        const std::optional<ElementType> type = parseElementType(stringMember(argument, "dtype").value_or(""));
        arguments.push_back(
            {std::string(stringMember(argument, "name").value_or("")), type.value_or(ElementType::Untyped), io});
    }
}

} // namespace

std::optional<KernelDescription> readKernelDescription(const std::string& path) {
    const Result<rapidjson::Document> root = readFile(path, kMaxKernelDescriptionSize).and_then(parseJson);
    if (!root) {
        return std::nullopt;
    }
    const std::optional<std::string_view> name = stringMember(*root, "kernelName");
    const JsonValue& support = jsonMember(*root, "supportInfo");
    if (!name || (!support.IsObject() && !stringMember(*root, "binFileName"))) {
        return std::nullopt;
    }
    KernelDescription kernel{.kernelName = std::string(*name),
                             .workspaces = jsonItems(jsonMember(jsonMember(*root, "workspace"), "size")).size()};
    addArguments(kernel.arguments, jsonMember(support, "inputs"), Direction::Input);
    addArguments(kernel.arguments, jsonMember(support, "outputs"), Direction::Output);
    return kernel;
}

} // namespace dumpscope::cann
