#include "core/ops/meaning.h"

#include "core/base/text.h"
#include "core/ops/tables/tables.h"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace dumpscope {
namespace {

/// A dump uses few of the names, so each is worked out when it is first asked for.
class Table {
public:
    explicit Table(std::span<const OperatorNames> rows) {
        for (const OperatorNames& row : rows) {
            for (const std::string_view word : split(row.names, ' ')) {
                m_rows.try_emplace(word.substr(0, word.find_first_of("!~")), &row, word);
            }
        }
    }

    const Meaning* find(std::string_view name) {
        const auto listed = m_rows.find(name);
        if (listed == m_rows.end()) {
            return nullptr;
        }
        Listed& entry = listed->second;
        std::call_once(entry.isMade, [&entry] { entry.meaning = std::make_unique<Meaning>(meaningOf(entry)); });
        return entry.meaning.get();
    }

private:
    struct Listed {
        Listed(const OperatorNames* names, std::string_view marked) : row(names), word(marked) {}

        const OperatorNames* row;
        /// The name with its mark.
        std::string_view word;
        std::once_flag isMade;
        std::unique_ptr<Meaning> meaning;
    };

    static Meaning meaningOf(const Listed& listed) {
        const std::span<const Operator> operators = canonicalOperators();
        const auto canonical = std::ranges::find(operators, listed.row->canonical, &Operator::name);
        return {canonical == operators.end() ? Operator() : *canonical,
                Signature::parse(listed.row->signature).value_or(Signature()), listed.word.ends_with('!'),
                listed.word.ends_with('~')};
    }

    std::unordered_map<std::string_view, Listed> m_rows;
};

} // namespace

std::string_view passName(Pass pass) {
    switch (pass) {
    case Pass::Backward:
        return "backward";
    case Pass::Update:
        return "update";
    case Pass::Forward:
        break;
    }
    return "forward";
}

const Meaning& unknownMeaning() {
    static const Meaning kUnknown;
    return kUnknown;
}

const Meaning* findMeaning(Framework framework, std::string_view name) {
    if (name.empty()) {
        return nullptr;
    }
    switch (framework) {
    case Framework::PyTorch: {
        static Table pytorch(pytorchNames());
        static Table torchNpu(torchNpuNames());
        const Meaning* meaning = pytorch.find(name);
        return meaning != nullptr ? meaning : torchNpu.find(name);
    }
    case Framework::MindSpore: {
        static Table mindspore(mindsporeNames());
        return mindspore.find(name);
    }
    case Framework::Cann: {
        static Table cann(cannNames());
        return cann.find(name);
    }
    case Framework::Unknown:
        break;
    }
    return nullptr;
}

const Meaning& meaningOfKernel(std::string_view type, Framework first) {
    const Framework second = first == Framework::Cann ? Framework::MindSpore : Framework::Cann;
    for (const Framework framework : {first, second}) {
        if (const Meaning* meaning = findMeaning(framework, type)) {
            return *meaning;
        }
    }
    return unknownMeaning();
}

bool isAdapter(std::string_view type) {
    constexpr auto kTypes = std::to_array<std::string_view>(
        {"TransData", "Cast", "Reshape", "Transpose", "TransposeD", "TensorMove", "AtomicAddrClean"});
    return std::ranges::count(kTypes, type) > 0;
}

} // namespace dumpscope
