#pragma once

#include "core/catalog/catalog.h"
#include "core/tensor/elements.h"

#include <deque>
#include <mutex>

namespace dumpscope {

class OpenTensor;

/// Reads many ranges of a few tensors, from any thread. The files that it opened last stay open, as
/// opening one takes a round trip on a network file system.
class ElementReader {
public:
    /// As `ValueSource::visitElements`.
    Result<> visit(const TensorView& tensor, Range positions, const ElementVisitor& visitor);

private:
    Result<std::shared_ptr<const OpenTensor>> open(const TensorView& tensor);

    std::mutex m_mutex;
    std::deque<std::pair<TensorView, std::shared_ptr<const OpenTensor>>> m_open;
};

} // namespace dumpscope
