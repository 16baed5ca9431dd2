#include "core/config/forecast.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/formats/dumper_rules.h"
#include "core/ops/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace dumpscope {
namespace {

using namespace config;

constexpr std::uint64_t kDiskBlock = 4 * kKiB;
// Typical sizes, for the estimate of disk space.
constexpr std::uint64_t kHeaderPerTensor = 128;
constexpr std::uint64_t kArchivePerTensor = 1500;
constexpr std::uint64_t kRowPerTensor = 256;

Volume fileOf(std::uint64_t payload, std::uint64_t header) {
    return {.files = 1,
            .payloadBytes = payload,
            .diskBytes = (payload + header + kDiskBlock - 1) / kDiskBlock * kDiskBlock};
}

/// The place whose graphs and operators stand for a step: the fullest on a chosen rank.
const KnownPlace* referencePlace(const DumpConfig& config, const Inventory& inventory) {
    const auto best = std::ranges::max_element(inventory.places(), {}, [&](const KnownPlace& known) {
        return std::pair(choosesRank(config, known.place.rank), known.operators.size());
    });
    return best == inventory.places().end() ? nullptr : &*best;
}

class Forecaster {
public:
    Forecaster(const DumpConfig& config, const Inventory& inventory)
        : m_config(config), m_inventory(inventory), m_place(referencePlace(config, inventory)) {
        for (const NameRule& rule : config.msprobe.withValues) {
            const std::vector<OperatorId> calls = operatorsFor(rule, inventory);
            m_withValues.insert(calls.begin(), calls.end());
        }
        for (const ModelChoice& choice : config.choices) {
            for (const NameRule& rule : choice.watched) {
                const std::vector<OperatorId> watched = operatorsFor(rule, inventory);
                m_watched.insert(watched.begin(), watched.end());
            }
            m_watches = m_watches || !choice.watched.empty();
            if (std::ranges::count(choice.names, NameRule::Match::UnsupportedRegex, &NameRule::match) > 0) {
                m_result.omitsPattern = true;
            }
        }
    }

    void add(OperatorId id) {
        const KnownOperator& op = m_inventory[id];
        if (!isInReferencePlace(id)) {
            return;
        }
        if (!op.node) {
            m_result.usesDump = true;
        } else if (m_inventory.isInSubgraph(id)) {
            m_result.hasSubgraphs = true;
        }
        if (m_watches) {
            for (const OperatorId watched : m_watched) {
                const std::string name = watchedName(op.name, m_inventory[watched].name);
                addWrite({watched, WriteKind::Watched, fmt::format("*.{}.*", fileSpelling(name)),
                          tensorsOf(m_config, m_inventory, watched)});
            }
            return;
        }
        if (!op.isStored() || !waitsForFault(m_config.mode)) {
            addWrite({id, writeKindOf(op), filesOf(op), tensorsOf(m_config, m_inventory, id)});
        }
        for (const auto& [input, tensor] : graphInputsOf(m_config, m_inventory, id)) {
            addWrite({input, WriteKind::GraphInput, filesOf(m_inventory[input]), {tensor}});
        }
    }

    Forecast finish() {
        if (hasRows() && !m_result.writes.empty()) {
            // dump.json, stack.json and construct.json; or statistic.csv.
            m_result.perStep.add(fileOf(0, 1), m_config.kind == ConfigKind::Msprobe ? 3 : 1);
        }
        if (!m_config.steps.empty()) {
            m_result.perRank.emplace().add(m_result.perStep, m_config.steps.size());
        }
        m_result.omitsConstants =
            m_config.kind == ConfigKind::MindSpore && !m_result.usesDump && !m_result.writes.empty();
        return std::move(m_result);
    }

private:
    bool isInReferencePlace(OperatorId id) const {
        if (m_place == nullptr) {
            return true;
        }
        const KnownOperator& op = m_inventory[id];
        return op.node ? m_place->hasGraph[op.model] : std::ranges::binary_search(m_place->operators, id);
    }

    WriteKind writeKindOf(const KnownOperator& op) const {
        if (op.isStored()) {
            return WriteKind::GraphInput;
        }
        return isView(op, m_config.kind) ? WriteKind::View : WriteKind::Operator;
    }

    bool hasRows() const {
        return m_config.kind == ConfigKind::Msprobe ||
               (m_config.kind == ConfigKind::MindSpore &&
                (m_config.mode == DumpMode::Statistics || m_config.mindspore.addsStatistics));
    }

    std::string filesOf(const KnownOperator& op) const {
        if (m_config.kind == ConfigKind::Msprobe) {
            return fmt::format("{}.*", op.name);
        }
        if (m_config.kind == ConfigKind::MindSpore) {
            return fmt::format("*{}.*", afterLast(op.name, '/'));
        }
        return fmt::format("{}.{}.*", fileSpelling(op.type), fileSpelling(op.name));
    }

    Volume volumeOf(const ExpectedWrite& write) const {
        const bool hasValues = m_config.mode != DumpMode::Statistics || m_withValues.contains(write.op);
        const bool isOneFile = isCann(m_config.kind) || (hasValues && m_config.mindspore.writesContainers);
        Volume volume{.tensors = write.tensors.size(),
                      .diskBytes = hasRows() ? kRowPerTensor * write.tensors.size() : 0};
        Volume container;
        for (const ExpectedTensor& tensor : write.tensors) {
            if (hasValues && !tensor.bytes) {
                ++volume.unsized;
            }
            const std::uint64_t bytes = hasValues ? tensor.bytes.value_or(0) : 0;
            container.add({.payloadBytes = bytes});
            if (hasValues && !isOneFile) {
                volume.add(fileOf(bytes, m_config.kind == ConfigKind::Msprobe ? kArchivePerTensor : kHeaderPerTensor));
            }
        }
        if (isOneFile) {
            volume.add(fileOf(container.payloadBytes, kHeaderPerTensor * write.tensors.size()));
        }
        return volume;
    }

    void addWrite(ExpectedWrite write) {
        if (write.tensors.empty()) {
            return;
        }
        write.volume = volumeOf(write);
        if (write.volume.files == 0) {
            write.files.clear();
        }
        m_result.perStep.add(write.volume);
        m_result.byKind[static_cast<std::size_t>(write.kind)].add(write.volume);
        m_result.writes.push_back(std::move(write));
    }

    const DumpConfig& m_config;
    const Inventory& m_inventory;
    const KnownPlace* m_place;
    std::set<OperatorId> m_withValues;
    std::set<OperatorId> m_watched;
    bool m_watches = false;

    Forecast m_result;
};

} // namespace

void Volume::add(const Volume& more, std::uint64_t times) {
    for (const auto field :
         {&Volume::files, &Volume::tensors, &Volume::unsized, &Volume::payloadBytes, &Volume::diskBytes}) {
        std::uint64_t product = 0;
        if (__builtin_mul_overflow(more.*field, times, &product) ||
            __builtin_add_overflow(this->*field, product, &(this->*field))) {
            this->*field = UINT64_MAX;
        }
    }
}

Result<Forecast> forecastOf(const DumpConfig& config, const Inventory& inventory, const Job& job) {
    Forecaster forecaster(config, inventory);
    const std::vector<Omission> causes = causesOf(config, inventory);
    for (std::size_t i = 0; i < causes.size(); ++i) {
        if (job.stopped()) {
            return cancelled();
        }
        if (causes[i] == Omission::None) {
            forecaster.add(OperatorId(i));
        }
    }
    return forecaster.finish();
}

} // namespace dumpscope
