#include "core/catalog/catalog.h"

#include "core/base/language.h"
#include "core/catalog/graph_set.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {

std::string_view TensorView::whyNoValues() const {
    switch (content()) {
    case Content::Statistics:
        return translated("only statistics were dumped");
    case Content::NotDumped:
        return translated("its values were not dumped");
    case Content::Unreadable:
        return translated("its file could not be read");
    case Content::SummaryOnly:
        return translated("its values were left out of the bundle");
    case Content::Values:
        break;
    }
    if (form().type() == ElementType::Untyped) {
        return form().spec().typeName.empty() ? translated("its element type is unknown")
                                              : translated("its element type cannot be decoded");
    }
    return form().hasElements() ? "" : translated("it is empty");
}

void TensorView::setUnreadable(const Error& error) const {
    slotOfStatistics().fail();
    const std::scoped_lock lock(m_chunk->readFailureMutex);
    if (m_chunk->readFailures.empty() || m_chunk->readFailures.back().file != error.file) {
        m_chunk->readFailures.push_back(error);
    }
}

std::vector<TensorView> TensorView::siblings() const {
    std::vector<TensorView> tensors;
    for (std::uint32_t i = 0; i < execution().tensorCount; ++i) {
        const std::uint32_t index = execution().firstTensor + i;
        tensors.emplace_back(*m_pools, *m_chunk, index, TensorId(m_id.index() - m_index + index));
    }
    return tensors;
}

std::vector<Attribute> TensorView::attributes() const {
    std::vector<Attribute> all;
    for (const AttributeRecord& attribute :
         std::span(m_chunk->attributes).subspan(execution().firstAttribute, execution().attributeCount)) {
        all.push_back({m_pools->strings[attribute.name], m_pools->strings[attribute.value]});
    }
    return all;
}

void Catalog::append(std::shared_ptr<const Chunk> chunk) {
    m_starts.push_back(size() + chunk->tensors.size());
    m_chunks.push_back(std::move(chunk));
}

const GraphSet& Catalog::graphs() const {
    static const GraphSet kNone;
    return m_notes->graphs ? *m_notes->graphs : kNone;
}

TensorView Catalog::operator[](TensorId id) const {
    const auto chunk = static_cast<std::size_t>(std::ranges::upper_bound(m_starts, id.index()) - m_starts.begin() - 1);
    return tensorIn(chunk, static_cast<std::uint32_t>(id.index() - m_starts[chunk]));
}

std::vector<Error> Catalog::problems() const {
    std::vector<Error> all = m_notes->problems;
    for (const auto& chunk : m_chunks) {
        all.insert(all.end(), chunk->problems.begin(), chunk->problems.end());
        const std::scoped_lock lock(chunk->readFailureMutex);
        all.insert(all.end(), chunk->readFailures.begin(), chunk->readFailures.end());
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

std::string portText(const TensorView& tensor) {
    return fmt::format(
        "{} {}",
        std::array{translated("input"), translated("output"), translated("buffer"), translated("workspace")}.at(
            static_cast<std::size_t>(tensor.io())),
        tensor.slot());
}

std::string placeText(const Place& place) {
    return fmt::format("{}{}{}", place.step ? translated("step {}", *place.step) : "",
                       place.step && place.rank ? ", " : "", place.rank ? translated("rank {}", *place.rank) : "");
}

} // namespace dumpscope
