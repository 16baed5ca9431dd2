#include "core/source/element_reader.h"

#include "core/source/open_tensor.h"

namespace dumpscope {

Result<> ElementReader::visit(const TensorView& tensor, Range positions, const ElementVisitor& visitor) {
    if (!valuesOf(tensor).host().empty()) {
        return valuesOf(tensor).visitElements(tensor, positions, visitor);
    }
    ASSIGN_OR_RETURN(const std::shared_ptr<const OpenTensor> opened, open(tensor));
    return visitElements(opened->source(), positions, visitor);
}

Result<std::shared_ptr<const OpenTensor>> ElementReader::open(const TensorView& tensor) {
    constexpr std::size_t kMostOpenFiles = 8;
    const std::scoped_lock lock(m_mutex);
    for (const auto& [known, opened] : m_open) {
        if (&known.chunk() == &tensor.chunk() && known.id() == tensor.id()) {
            return opened;
        }
    }
    ASSIGN_OR_RETURN(OpenTensor opened, OpenTensor::open(tensor));
    if (m_open.size() == kMostOpenFiles) {
        m_open.pop_front();
    }
    return m_open.emplace_back(tensor, std::make_shared<const OpenTensor>(std::move(opened))).second;
}

} // namespace dumpscope
