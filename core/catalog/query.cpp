#include "core/catalog/query.h"

#include "core/base/text.h"
#include "core/catalog/call_layers.h"
#include "core/catalog/node_pattern.h"
#include "core/ops/names.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

namespace dumpscope {
namespace {

/// Recorded statistics have about six digits.
constexpr double kRecordedPrecision = 1e-5;

class WordMatcher {
public:
    WordMatcher(const Catalog& catalog, std::string_view word)
        : m_strings(catalog.pools().strings), m_word(word), m_pattern("*" + lowerCase(word) + "*"), m_memo(m_strings),
          m_forms(catalog.pools().forms) {}

    bool matches(const TensorView& tensor, const CallLayers& layers) const {
        const Execution& op = tensor.execution();
        if (namesFormOf(tensor) || occursIn(op.name) || occursIn(op.type)) {
            return true;
        }
        if (op.module != StringId()) {
            return occursIn(op.module);
        }
        const std::string& layer = layers.of(tensor);
        return isModelLayer(layer) && matchesGlob(m_pattern, lowerCase(layer));
    }

private:
    bool namesFormOf(const TensorView& tensor) const {
        return m_forms.get(tensor.formId(), [&] {
            return equalsIgnoringCase(tensor.form().typeName(), m_word) ||
                   equalsIgnoringCase(tensor.form().formatName(), m_word);
        });
    }

    bool occursIn(StringId id) const {
        return m_memo.get(id, [&] { return matchesGlob(m_pattern, lowerCase(m_strings[id])); });
    }

    const StringPool& m_strings;
    std::string m_word;
    std::string m_pattern;
    StringMemo m_memo;
    Memo<TensorForm> m_forms;
};

class FilterMatcher {
public:
    FilterMatcher(const Catalog& catalog, const TensorFilter& filter)
        : m_filter(filter), m_nodes(catalog, filter.nodes) {
        for (const std::string_view word : split(filter.words, ' ')) {
            if (!word.empty()) {
                m_words.emplace_back(catalog, word);
            }
        }
        if (!m_words.empty()) {
            m_layers.emplace(catalog);
        }
    }

    bool matches(const TensorView& tensor) const {
        const bool isInPlace = m_filter.steps.admits(tensor.place().step) && m_filter.ranks.admits(tensor.place().rank);
        const bool isAtPort =
            m_filter.io.value_or(tensor.io()) == tensor.io() && m_filter.slot.value_or(tensor.slot()) == tensor.slot();
        if (!isInPlace || !isAtPort || (!m_filter.nodes.empty() && !m_nodes.matches(tensor))) {
            return false;
        }
        const bool hasWords =
            std::ranges::all_of(m_words, [&](const auto& word) { return word.matches(tensor, *m_layers); });
        return hasWords && (!m_filter.onlyBad || isBad(healthOf(tensor)));
    }

private:
    const TensorFilter& m_filter;
    NodeMatcher m_nodes;
    std::deque<WordMatcher> m_words;
    std::optional<CallLayers> m_layers;
};

std::optional<std::string_view> textOf(const TensorView& tensor, TensorField field, const CallLayers& layers) {
    switch (field) {
    case TensorField::Operator:
        return tensor.op();
    case TensorField::OperatorType:
        return tensor.opType();
    case TensorField::Module:
        return layers.of(tensor);
    case TensorField::ElementType:
        return tensor.form().typeName();
    case TensorField::Layout:
        return tensor.form().formatName();
    default:
        return std::nullopt;
    }
}

template <class T>
std::optional<double> asDouble(const std::optional<T>& value) {
    return value ? std::optional(toDouble(*value)) : std::nullopt;
}

std::optional<double> countOrProof(std::optional<std::uint64_t> count, std::optional<bool> any) {
    if (count || !any) {
        return asDouble(count);
    }
    return *any ? 1.0 : 0.0;
}

std::optional<double> numberOf(const TensorView& tensor, TensorField field) {
    const Statistics& statistics = tensor.statistics();
    const auto countOf = [](const std::optional<Shape>& shape) { return shape ? elementCount(*shape) : std::nullopt; };
    switch (field) {
    case TensorField::Step:
        return asDouble(tensor.place().step);
    case TensorField::Rank:
        return asDouble(tensor.place().rank);
    case TensorField::Port:
        return static_cast<int>(tensor.io()) * 0x1p32 + tensor.slot();
    case TensorField::LogicalShape:
        return asDouble(countOf(tensor.form().shape()));
    case TensorField::DeviceShape:
        return asDouble(countOf(tensor.form().deviceShape()));
    case TensorField::Nan:
        return countOrProof(statistics.nan(), statistics.hasNan());
    case TensorField::Inf:
        return countOrProof(statistics.inf(), statistics.hasInf());
    case TensorField::Min:
        return asDouble(statistics.min());
    case TensorField::Max:
        return asDouble(statistics.max());
    case TensorField::Mean:
        return statistics.mean();
    case TensorField::Deviation:
        return statistics.deviation();
    case TensorField::Zeros:
        return asDouble(statistics.zeros());
    default:
        return tensor.id().index();
    }
}

/// A recorded NaN is the worst of values, while an unknown one is none.
double sortKeyOf(std::optional<double> value) {
    if (!value) {
        return NAN;
    }
    return std::isnan(*value) ? HUGE_VAL : *value;
}

/// The first tensor of the first execution in the place for which `matches` holds.
template <class Matches>
std::optional<TensorView> findExecution(const Catalog& catalog, const Place& place, Matches matches) {
    const auto chunks =
        std::ranges::equal_range(catalog.chunks(), place, {}, [](const auto& c) -> const Place& { return c->place; });
    for (auto chunk = chunks.begin(); chunk != chunks.end(); ++chunk) {
        if (const auto op = std::ranges::find_if((*chunk)->executions, matches); op != (*chunk)->executions.end()) {
            return catalog.tensorIn(static_cast<std::size_t>(chunk - catalog.chunks().begin()), op->firstTensor);
        }
    }
    return std::nullopt;
}

struct SortEntry {
    double key;
    TensorId tensor;
};

/// Texts are interned, so their addresses tell them apart, and only the distinct ones need sorting.
void rankTexts(const Catalog& catalog, TensorField field, const CallLayers& layers, std::vector<SortEntry>& entries) {
    std::unordered_map<const char*, std::size_t> positions;
    std::vector<std::pair<std::string_view, std::size_t>> texts;
    std::string_view last;
    std::size_t position = 0;
    for (SortEntry& entry : entries) {
        if (const std::string_view text = *textOf(catalog[entry.tensor], field, layers); text.data() != last.data()) {
            last = text;
            position = positions.try_emplace(text.data(), texts.size()).first->second;
            if (position == texts.size()) {
                texts.emplace_back(text, position);
            }
        }
        entry.key = static_cast<double>(position);
    }
    std::ranges::sort(texts, naturallyBefore, &decltype(texts)::value_type::first);
    std::vector<double> ranks(texts.size());
    for (std::size_t i = 1; i < texts.size(); ++i) {
        const bool isRepeated = texts[i].first == texts[i - 1].first;
        ranks[texts[i].second] = isRepeated ? ranks[texts[i - 1].second] : static_cast<double>(i);
    }
    for (SortEntry& entry : entries) {
        entry.key = ranks[static_cast<std::size_t>(entry.key)];
    }
}

} // namespace

Health healthOf(const TensorView& tensor) {
    const Statistics& statistics = tensor.statistics();
    if (statistics.isPlainlyBelow(traits(tensor.form().originalType()).largest / 2)) {
        return Health::Clean;
    }
    if (statistics.brief() != nullptr && std::isnan(statistics.minOrNan())) {
        return Health::NaN;
    }
    if (const Summary* summary = statistics.computed();
        summary != nullptr && summary->finite() == summary->count && summary->saturated == 0) {
        return Health::Clean;
    }
    if (statistics.hasNan() == true) {
        return Health::NaN;
    }
    if (statistics.hasPosInf() == true || statistics.hasNegInf() == true) {
        return statistics.hasPosInf() == true ? Health::PosInf : Health::NegInf;
    }
    // Some producers record that a tensor is not finite, and not how.
    const std::optional<bool> hasNonFinite = statistics.hasNonFinite();
    if (hasNonFinite == true) {
        return Health::NaN;
    }
    if (isSaturated(tensor) == true) {
        return Health::Saturated;
    }
    return hasNonFinite == false ? Health::Clean : Health::Unknown;
}

std::optional<bool> isSaturated(const TensorView& tensor) {
    const ElementTraits& type = traits(tensor.form().originalType());
    if (!type.isFloating()) {
        return false;
    }
    if (const auto count = tensor.statistics().saturated()) {
        return *count > 0;
    }
    if (tensor.statistics().isPlainlyBelow(type.largest / 2)) {
        return false;
    }
    const auto atLimit = [&](const std::optional<Number>& extreme) {
        return extreme && std::abs(std::abs(toDouble(*extreme)) / type.largest - 1) < kRecordedPrecision;
    };
    if (atLimit(tensor.statistics().min()) || atLimit(tensor.statistics().max())) {
        return true;
    }
    return std::isfinite(tensor.statistics().largestMagnitude().value_or(NAN)) ? std::optional(false) : std::nullopt;
}

Health healthOf(const TensorView& tensor, std::span<const TensorId> expected) {
    const Health health = healthOf(tensor);
    return isBad(health) && std::ranges::binary_search(expected, tensor.id()) ? Health::Clean : health;
}

std::optional<double> headroomBits(const TensorView& tensor) {
    const ElementTraits& type = traits(tensor.form().originalType());
    const double largest = tensor.statistics().largestMagnitude().value_or(0);
    if (!type.isFloating() || largest == 0 || !std::isfinite(largest)) {
        return std::nullopt;
    }
    return std::max(std::log2(type.largest) - std::log2(largest), 0.0);
}

std::vector<TensorId> selectTensors(const Catalog& catalog, const TensorFilter& filter) {
    if (filter == TensorFilter()) {
        std::vector<TensorId> all(catalog.size());
        for (std::size_t index = 0; index < all.size(); ++index) {
            all[index] = TensorId(index);
        }
        return all;
    }
    const FilterMatcher matcher(catalog, filter);
    return collectFrom<TensorId>(catalog, [&](const TensorView& tensor, std::vector<TensorId>& selected) {
        if (matcher.matches(tensor)) {
            selected.push_back(tensor.id());
        }
    });
}

bool isSelected(const Catalog& catalog, const TensorFilter& filter, const TensorView& tensor) {
    return FilterMatcher(catalog, filter).matches(tensor);
}

Result<TensorId> findOperator(const Catalog& catalog, const std::string& pattern) {
    const std::vector<TensorId> tensors = selectTensors(catalog, {.nodes = {pattern}});
    if (tensors.empty()) {
        return fail(Message("no operator matches \"{}\"", pattern));
    }
    return std::ranges::max(tensors, {}, [&](TensorId id) {
        const Health health = healthOf(catalog[id]);
        return std::pair(catalog[id].io() == Direction::Output,
                         health >= Health::PosInf ? Health::NaN : std::max(health, Health::Clean));
    });
}

void sortTensors(const Catalog& catalog, std::vector<TensorId>& tensors, TensorField field, bool descending) {
    if (tensors.empty() || (field == TensorField::Order && !descending && std::ranges::is_sorted(tensors))) {
        return;
    }
    const CallLayers layers(catalog);
    const bool isText = textOf(catalog[tensors.front()], field, layers).has_value();
    std::vector<SortEntry> entries(tensors.size());
    parallelForRanges(tensors.size(), 16384, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            entries[i] = {isText ? 0.0 : sortKeyOf(numberOf(catalog[tensors[i]], field)), tensors[i]};
        }
    });
    if (isText) {
        rankTexts(catalog, field, layers, entries);
    }
    const auto unknown = std::ranges::stable_partition(entries, [](const SortEntry& e) { return !std::isnan(e.key); });
    const auto before = [descending](const SortEntry& a, const SortEntry& b) {
        return descending ? a.key > b.key : a.key < b.key;
    };
    const std::array bounds{entries.begin(), entries.begin() + (unknown.begin() - entries.begin()) / 2,
                            unknown.begin()};
    parallelFor(2, [&](std::size_t half) { std::stable_sort(bounds[half], bounds[half + 1], before); });
    std::inplace_merge(bounds[0], bounds[1], bounds[2], before);
    std::ranges::transform(entries, tensors.begin(), &SortEntry::tensor);
}

std::optional<TensorId> findCounterpart(const Catalog& catalog, const TensorView& tensor, const Place& place) {
    const Execution& own = tensor.execution();
    const std::optional<TensorView> first = findExecution(catalog, place, [&](const Execution& op) {
        return op.occurrence == own.occurrence && op.graph == own.graph &&
               catalog.pools().strings[op.name] == tensor.op();
    });
    if (!first) {
        return std::nullopt;
    }
    for (const TensorView& other : first->siblings()) {
        if (other.io() == tensor.io() && other.slot() == tensor.slot()) {
            return other.id();
        }
    }
    return std::nullopt;
}

std::optional<TensorId> findForward(const Catalog& catalog, const TensorView& backward) {
    const std::string name = forwardNameOf(backward.op());
    if (name.empty()) {
        return std::nullopt;
    }
    const std::optional<TensorView> first = findExecution(catalog, backward.place(), [&](const Execution& op) {
        return op.type == backward.execution().type && catalog.pools().strings[op.name] == name;
    });
    return first ? std::optional(first->id()) : std::nullopt;
}

} // namespace dumpscope
