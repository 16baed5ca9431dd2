#include "core/tensor/tensor_spec.h"

#include "core/base/hash.h"
#include "core/base/text.h"

namespace dumpscope {

void TensorSpec::setType(std::string_view name) {
    type = parseElementType(name).value_or(ElementType::Untyped);
    std::string bare = lowerCase(afterLast(name, '.'));
    if (bare.starts_with("dt_")) {
        bare.erase(0, 3);
    }
    const bool quantised = bare.starts_with('q') && type != ElementType::Int4;
    const bool undecodable = type == ElementType::Untyped && bare != "undefined" && bare != traits(type).name;
    typeName = quantised || undecodable ? bare : std::string();
}

void TensorSpec::setOriginalType(std::string_view name) {
    const std::optional<ElementType> original = parseElementType(name);
    if (original && original != ElementType::Untyped && traits(*original).bits < traits(type).bits) {
        typeName = traits(*original).name;
    }
}

std::uint64_t TensorSpec::hash() const {
    Hash hash;
    hash.add(static_cast<std::uint64_t>(type)).add(size.value_or(0)).add(format);
    for (const std::optional<Shape>* extents : {&shape, &logicalShape}) {
        if (*extents) {
            for (const std::int64_t extent : **extents) {
                hash.add(static_cast<std::uint64_t>(extent));
            }
        }
    }
    return hash.value();
}

} // namespace dumpscope
