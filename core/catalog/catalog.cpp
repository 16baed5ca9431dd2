#include "core/catalog/catalog.h"

#include "core/base/language.h"
#include "core/catalog/call.h"
#include "core/catalog/graph_set.h"
#include "core/catalog/live_steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace dumpscope {

Message TensorView::reasonForNoValues() const {
    if (isOfLiveJob(*m_chunk) && content() != Content::Values) {
        return reasonInLiveJob(content());
    }
    switch (content()) {
    case Content::Statistics:
        return Message("only statistics were dumped");
    case Content::NotDumped:
        return Message("its values were not dumped");
    case Content::Unreadable:
        return Message("its file could not be read");
    case Content::SummaryOnly:
        return Message("its values were left out of the bundle");
    case Content::Values:
        break;
    }
    if (form().type() == ElementType::Untyped) {
        return form().spec().typeName.empty() ? Message("its element type is unknown")
                                              : Message("its element type cannot be decoded");
    }
    return form().hasElements() ? Message() : Message("it is empty");
}

std::vector<Argument> TensorView::arguments() const {
    return argumentsOf(*m_chunk, execution(), m_pools->strings);
}

const SignatureEntry* TensorView::parameter() const {
    return signatureEntryOf(execution(), record(), m_pools->strings);
}

std::optional<std::uint32_t> TensorView::operandPosition() const {
    if (io() != Direction::Input) {
        return std::nullopt;
    }
    std::optional<std::uint32_t> position = callPositionOf(execution(), record(), m_pools->strings).position;
    if (const SignatureEntry* entry = parameter(); entry != nullptr && !position) {
        position = static_cast<std::uint32_t>(entry - meaning().signature.inputs.data());
    }
    if (meaning().isReversed && position && *position <= 1) {
        return 1 - *position;
    }
    return position;
}

void TensorView::setUnreadable(const Error& error) const {
    const std::scoped_lock lock(m_chunk->readFailureMutex);
    // A tensor that was scanned keeps its summary, and its file is a problem all the same.
    if (m_chunk->readFailures.empty() || m_chunk->readFailures.back().error.file != error.file) {
        m_chunk->readFailures.push_back({Moment::now(), error});
    }
    m_chunk->statistics.fail(m_index);
}

std::vector<TensorView> TensorView::siblings() const {
    const Execution& call = m_chunk->executions[record().execution];
    std::vector<TensorView> tensors;
    tensors.reserve(call.tensorCount);
    for (std::uint32_t index = call.firstTensor; index < call.firstTensor + call.tensorCount; ++index) {
        tensors.emplace_back(*m_pools, *m_chunk, index, TensorId(m_id.index() - m_index + index), m_moment);
    }
    return tensors;
}

std::vector<Attribute> TensorView::attributes() const {
    std::vector<Attribute> all;
    for (const AttributeRecord& attribute : m_chunk->attributesOf(execution())) {
        all.push_back({m_pools->strings[attribute.name], m_pools->strings[attribute.value]});
    }
    return all;
}

Catalog::Catalog() : Catalog(std::make_shared<Pools>(), std::make_shared<CatalogNotes>()) {}

void Catalog::append(std::shared_ptr<const Chunk> chunk) {
    m_starts.push_back(size() + chunk->tensors.size());
    m_chunksOfStretches.resize((size() + kStretch - 1) / kStretch, static_cast<std::uint32_t>(m_chunks.size()));
    m_chunks.push_back(std::move(chunk));
    m_moment = Moment::now();
}

Catalog Catalog::latest() const {
    Catalog newer = *this;
    newer.m_moment = Moment::now();
    return newer;
}

const GraphSet& Catalog::graphs() const {
    static const GraphSet kNone;
    return m_notes->graphs ? *m_notes->graphs : kNone;
}

std::vector<Error> Catalog::problems() const {
    std::vector<Error> all = m_notes->problems;
    for (const auto& chunk : m_chunks) {
        all.insert(all.end(), chunk->problems.begin(), chunk->problems.end());
        const std::scoped_lock lock(chunk->readFailureMutex);
        for (const ReadFailure& failure : chunk->readFailures) {
            if (failure.noted.tick < m_moment.tick) {
                all.push_back(failure.error);
            }
        }
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

std::string portText(const TensorView& tensor) {
    switch (tensor.io()) {
    case Direction::Input:
        return translated("input {}", tensor.slot());
    case Direction::Buffer:
        return translated("buffer {}", tensor.slot());
    case Direction::Workspace:
        return translated("workspace {}", tensor.slot());
    case Direction::Output:
        break;
    }
    return translated("output {}", tensor.slot());
}

std::string placeText(const Place& place) {
    if (place.step && place.rank) {
        return translated("step {}, rank {}", *place.step, *place.rank);
    }
    if (place.step) {
        return translated("step {}", *place.step);
    }
    return place.rank ? translated("rank {}", *place.rank) : "";
}

} // namespace dumpscope
