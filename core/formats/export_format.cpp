#include "core/formats/export_format.h"

#include "core/formats/numpy/npy.h"

namespace dumpscope {

ElementType exportedType(ElementType type) {
    switch (type) {
    case ElementType::Untyped:
    case ElementType::UInt1:
        return ElementType::UInt8;
    case ElementType::Int4:
        return ElementType::Int8;
    case ElementType::Complex32:
        return ElementType::Complex64;
    default:
        return numpy::npyHeader(type, {}) ? type : ElementType::Float32;
    }
}

std::string exportHeader(ElementType type, const Shape& shape) {
    return *numpy::npyHeader(type, shape);
}

} // namespace dumpscope
