#include "core/formats/cann/ge_model.h"

#include "core/formats/cann/codes.h"
#include "core/formats/cann/ge_operator.h"
#include "core/tensor/number.h"
#include "proto/ge_graph.pb.h"

namespace dumpscope::cann {
namespace {

using namespace proto::ge;

/// Takes the attributes of a model.
struct TableGatherer {
    AttributeTables tables;
    bool isCompressed = false;

    static bool wants(std::string_view key) { return key.starts_with("attr") || key.starts_with("om_compress"); }

    void set(std::string_view key, GeValue value) {
        if (key == "om_compress_version") {
            isCompressed = value.integer() == 1;
        } else if (key == "attr_name_enum") {
            tables.names = std::move(value.strings);
        } else if (key == "attr_value_enum") {
            tables.strings = std::move(value.strings);
        } else if (key == "attrs_use_string_value") {
            tables.usesStrings = std::move(value.integers);
        }
    }
};

/// A compressed key is a zero byte and then digits in base 127, lowest first and each raised by one.
std::optional<std::size_t> nameIndex(std::string_view key) {
    constexpr std::size_t kMaxDigits = 8;
    if (key.size() < 2 || key.size() > 1 + kMaxDigits || key.front() != '\0') {
        return std::nullopt;
    }
    std::size_t index = 0;
    for (; key.size() > 1; key.remove_suffix(1)) {
        index = index * 127 + static_cast<unsigned char>(key.back()) - 1;
    }
    return index;
}

class ModelReader {
public:
    ModelReader(MessageReader& in, const AttributeTables& tables) : m_in(in), m_tables(tables) {}

    Graph readGraph(GraphReading& reading) {
        GraphBuilder builder;
        std::string name;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(GraphDef::kOpFieldNumber, "op")) {
                if (GeOperator op = readOperator(); reading.admitNode(m_in.stream())) {
                    std::move(op).addTo(builder);
                }
            } else if (m_in.is(GraphDef::kNameFieldNumber, "name")) {
                name = m_in.text();
            }
        }
        return finishGeGraph(builder, std::move(name), reading.flaws, m_in.stream().failed());
    }

    /// Gives one entry of an attribute map to `target`, if it wants it.
    template <class Target>
    void readAttribute(Target& target) {
        std::string key;
        std::optional<std::size_t> index;
        bool isUnwanted = false;
        GeValue value;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(AttrEntry::kKeyFieldNumber, "key")) {
                key = m_in.text();
                index = nameIndex(key);
                if (index) {
                    key = *index < m_tables.names.size() ? m_tables.names[*index] : std::string();
                }
                isUnwanted = key.empty() || !Target::wants(key);
            } else if (!isUnwanted && m_in.is(AttrEntry::kValueFieldNumber, "value")) {
                readValue(value);
            }
        }
        if (isUnwanted || key.empty()) {
            return;
        }
        if (index && *index < m_tables.usesStrings.size() && m_tables.usesStrings[*index] != 0) {
            for (const std::int64_t item : std::exchange(value.integers, {})) {
                const bool isKnown = item >= 0 && item < std::ssize(m_tables.strings);
                value.strings.push_back(isKnown ? m_tables.strings[item] : std::string());
            }
        }
        target.set(key, std::move(value));
    }

private:
    GeOperator readOperator() {
        GeOperator op;
        const auto addDescriptor = [this](std::vector<GeDescriptor>& descriptors) {
            if (admitPort(m_in.stream(), descriptors.size())) {
                readDescriptor(descriptors.emplace_back());
            }
        };
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(OpDef::kAttrFieldNumber, "attr")) {
                readAttribute(op);
            } else if (m_in.is(OpDef::kNameFieldNumber, "name")) {
                op.node.name = m_in.text();
            } else if (m_in.is(OpDef::kTypeFieldNumber, "type")) {
                op.node.type = m_in.text();
            } else if (m_in.is(OpDef::kInputFieldNumber, "input") && admitPort(m_in.stream(), op.inputs.size())) {
                op.addInput(m_in.text());
            } else if (m_in.is(OpDef::kInputDescFieldNumber, "input_desc")) {
                addDescriptor(op.inputDescriptors);
            } else if (m_in.is(OpDef::kOutputDescFieldNumber, "output_desc")) {
                addDescriptor(op.outputDescriptors);
            } else if (m_in.is(OpDef::kSubgraphNameFieldNumber, "subgraph_name")) {
                op.addSubgraph(m_in.text());
            }
        }
        return op;
    }

    void readDescriptor(GeDescriptor& descriptor) {
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(TensorDescriptor::kAttrFieldNumber, "attr")) {
                readAttribute(descriptor);
            } else if (m_in.is(TensorDescriptor::kDtypeFieldNumber, "dtype")) {
                descriptor.setType(m_in.text());
            } else if (m_in.is(TensorDescriptor::kShapeFieldNumber, "shape")) {
                descriptor.setShape(readIntegers(ShapeDef::kDimFieldNumber, "dim"));
            } else if (m_in.is(TensorDescriptor::kLayoutFieldNumber, "layout")) {
                descriptor.setLayout(m_in.text());
            }
        }
    }

    std::vector<std::int64_t> readIntegers(int number, std::string_view name) {
        std::vector<std::int64_t> integers;
        for (m_in.enter(); m_in.next();) {
            if (m_in.isNumber(number, name)) {
                integers.push_back(m_in.integer());
            }
        }
        return integers;
    }

    void readValue(GeValue& value) {
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(AttrDef::kListFieldNumber, "list")) {
                value.isList = true;
                for (m_in.enter(); m_in.next();) {
                    readItem(value, ListValue::kDtFieldNumber);
                }
            } else if (m_in.is(AttrDef::kTFieldNumber, "t")) {
                value.shown = readConstant();
            } else if (m_in.is(AttrDef::kListListIntFieldNumber, "list_list_int")) {
                readIntegerLists(value);
            } else {
                readItem(value, AttrDef::kDtFieldNumber);
            }
        }
    }

    void readItem(GeValue& value, int typeFieldNumber) {
        if (m_in.isNumber(AttrDef::kIFieldNumber, "i")) {
            value.integers.push_back(m_in.integer());
        } else if (m_in.is(AttrDef::kSFieldNumber, "s")) {
            value.strings.push_back(m_in.text());
        } else if (m_in.isNumber(AttrDef::kFFieldNumber, "f", MessageReader::Encoding::Float)) {
            appendItem(value.shown, shortText(m_in.real()));
        } else if (m_in.isNumber(AttrDef::kBFieldNumber, "b")) {
            value.integers.push_back(m_in.integer());
            appendItem(value.shown, value.integers.back() != 0 ? "true" : "false");
        } else if (m_in.isNumber(typeFieldNumber, "dt")) {
            appendItem(value.shown, typeName(m_in.integer(), Numbering::Ge));
        }
    }

    void readIntegerLists(GeValue& value) {
        value.isList = true;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(IntLists::kListListIFieldNumber, "list_list_i")) {
                const GeValue row{.integers = readIntegers(IntList::kListIFieldNumber, "list_i"), .isList = true};
                appendItem(value.shown, row.text());
            }
        }
    }

    std::string readConstant() {
        GeDescriptor descriptor;
        std::string data;
        for (m_in.enter(); m_in.next();) {
            if (m_in.is(TensorDef::kDescFieldNumber, "desc")) {
                readDescriptor(descriptor);
            } else if (m_in.is(TensorDef::kDataFieldNumber, "data")) {
                data = m_in.text();
            }
        }
        return descriptor.textOf(data);
    }

    MessageReader& m_in;
    const AttributeTables& m_tables;
};

} // namespace

bool isGeModel(MessageReader& in) {
    if (!in.find(ModelDef::kGraphFieldNumber, "graph")) {
        return false;
    }
    // The other formats call it "node". Stopping there spares a pass over their whole file.
    for (in.enter(); in.next() && !in.is("node");) {
        if (in.is(GraphDef::kOpFieldNumber, "op")) {
            return true;
        }
    }
    return false;
}

AttributeTables readAttributeTables(MessageReader& in) {
    const AttributeTables none;
    TableGatherer gatherer;
    for (in.enter(); in.next();) {
        if (in.is(ModelDef::kAttrFieldNumber, "attr")) {
            ModelReader(in, none).readAttribute(gatherer);
        }
    }
    return gatherer.isCompressed ? std::move(gatherer.tables) : AttributeTables();
}

void readGeModel(MessageReader& in, const AttributeTables& tables, GraphReading& reading) {
    for (in.enter(); in.next();) {
        if (in.is(ModelDef::kGraphFieldNumber, "graph") && reading.admitNode(in.stream())) {
            reading.graphs.push_back(ModelReader(in, tables).readGraph(reading));
        }
    }
}

} // namespace dumpscope::cann
