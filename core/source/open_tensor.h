#pragma once

#include "core/source/value_source.h"

namespace dumpscope {

/// A tensor with its file open. For core/source alone: all other code makes requests of a `ValueSource`.
class OpenTensor {
public:
    static Result<OpenTensor> open(const TensorRef& tensor) {
        ASSIGN_OR_RETURN(File file, openValues(tensor.tensor));
        return OpenTensor(std::move(file), tensor);
    }

    TensorSource source() const { return {&m_file, m_offset, m_form}; }

private:
    OpenTensor(File file, const TensorRef& tensor)
        : m_file(std::move(file)), m_offset(tensor.tensor.record().offset), m_form(tensor.form) {}

    File m_file;
    std::uint64_t m_offset;
    const TensorForm* m_form;
};

} // namespace dumpscope
