#include "core/config/forecast.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/config/choice.h"
#include "core/formats/cann/file_name.h"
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
            m_watches |= !choice.watched.empty();
        }
    }

    void add(OperatorId id) {
        const KnownOperator& op = m_inventory[id];
        if (m_place != nullptr &&
            !(op.node ? m_place->hasGraph[op.model] : std::ranges::binary_search(m_place->operators, id))) {
            return;
        }
        m_usesDump |= !op.node;
        m_hasSubgraphs |= op.node && op.node->graph != &m_inventory.modelOf(id).graphs->file().graphs.front();
        if (m_watches) {
            for (const OperatorId watched : m_watched) {
                const std::string name = fmt::format("{}_To_{}", op.name, m_inventory[watched].name);
                addWrite({watched, WriteKind::Watched, fmt::format("*.{}.*", fileSpelling(name)),
                          tensorsOf(m_config, m_inventory, watched)});
            }
            return;
        }
        if (!op.isStored() || !m_config.waitsForFault()) {
            addWrite({id,
                      op.isStored()               ? WriteKind::GraphInput
                      : isView(op, m_config.kind) ? WriteKind::View
                                                  : WriteKind::Operator,
                      filesOf(op), tensorsOf(m_config, m_inventory, id)});
        }
        for (auto& [input, tensor] : graphInputsOf(m_config, m_inventory, id)) {
            addWrite({input, WriteKind::GraphInput, filesOf(m_inventory[input]), {std::move(tensor)}});
        }
    }

    Forecast finish() {
        // statistic.csv; or dump.json, stack.json and construct.json.
        const std::uint64_t sharedFiles = !hasRows() ? 0 : m_config.kind == ConfigKind::Msprobe ? 3 : 1;
        m_result.perStep.add(fileOf(0, 1), m_result.writes.empty() ? 0 : sharedFiles);
        if (!m_config.steps.empty()) {
            m_result.perRank.emplace().add(m_result.perStep, m_config.steps.size());
        }
        const auto assume = [this](bool holds, std::string text) {
            if (holds) {
                m_result.assumptions.push_back(std::move(text));
            }
        };
        assume(m_usesDump,
               translated("Without a graph, this counts only the operators and tensors that the dump at hand has."));
        assume(m_hasSubgraphs,
               translated("Each subgraph is counted once; a loop writes more, and a branch not taken nothing."));
        assume(m_result.perStep.unsized > 0, translated("The bytes leave out {} whose size is not recorded.",
                                                        countText(m_result.perStep.unsized, translated("tensor"))));
        assume(m_config.kind == ConfigKind::MindSpore && !m_usesDump && !m_result.writes.empty(),
               translated("Constants, which are saved once for a graph, are not counted."));
        return std::move(m_result);
    }

private:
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
            volume.unsized += hasValues && !tensor.bytes ? 1 : 0;
            const std::uint64_t bytes = hasValues ? tensor.bytes.value_or(0) : 0;
            container.add({.payloadBytes = bytes});
            if (hasValues && !isOneFile) {
                volume.add(fileOf(bytes, m_config.kind == ConfigKind::Msprobe ? kArchivePerTensor : kHeaderPerTensor));
            }
        }
        volume.add(fileOf(container.payloadBytes, kHeaderPerTensor * write.tensors.size()), isOneFile ? 1 : 0);
        return volume;
    }

    void addWrite(ExpectedWrite write) {
        if (write.tensors.empty()) {
            return;
        }
        write.volume = volumeOf(write);
        write.files.resize(write.volume.files > 0 ? write.files.size() : 0);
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
    bool m_usesDump = false;
    bool m_hasSubgraphs = false;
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
