#include "tests/support/run_writer.h"

#include "core/base/text.h"

namespace dumpscope::test {

StoredTensor halfTensor(Direction io, const std::vector<double>& values, const Shape& shape) {
    return {io,
            {.type = ElementType::Float16, .format = "ND", .shape = shape.empty() ? Shape{std::ssize(values)} : shape},
            halves(values)};
}

void RunWriter::moveTo(int step, int rank) {
    m_step = step;
    m_rank = rank;
    m_task = 1000 * step + 100 * rank;
}

void RunWriter::add(std::string_view name, const std::vector<StoredTensor>& tensors) {
    const std::string_view leaf = afterLast(name, '/');
    folder.write(cannPath(m_rank, m_step, leaf.substr(0, leaf.find('-')), name, ++m_task),
                 containerFile(name, tensors));
}

} // namespace dumpscope::test
