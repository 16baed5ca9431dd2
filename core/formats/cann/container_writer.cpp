#include "core/formats/cann/container_writer.h"

#include "core/base/text.h"
#include "core/formats/cann/codes.h"
#include "core/formats/cann/container.h"
#include "core/tensor/tensor_form.h"
#include "proto/cann_dump.pb.h"

namespace dumpscope::cann {
namespace {

template <class Entry>
void describe(const TensorSpec& spec, Entry& entry) {
    entry.set_data_type(dumpTypeCode(spec.typeName.empty() ? traits(spec.type).name : spec.typeName).value_or(0));
    entry.set_format(formatCode(canonicalFormat(spec.format)).value_or(0xFF));
    entry.set_sub_format(spec.groups > 1 ? static_cast<int>(spec.groups) : 0);
    entry.set_size(spec.size.value_or(0));
    if (spec.shape) {
        entry.mutable_shape()->mutable_dim()->Assign(spec.shape->begin(), spec.shape->end());
    }
    if (spec.logicalShape) {
        entry.mutable_original_shape()->mutable_dim()->Assign(spec.logicalShape->begin(), spec.logicalShape->end());
    }
}

void describeOutput(const TensorEntry& tensor, proto::cann::OpOutput& output) {
    const TensorSpec& spec = tensor.array.spec;
    describe(spec, output);
    if (!tensor.original.empty() || !spec.logicalFormat.empty()) {
        proto::cann::OriginalOp& original = *output.mutable_original_op();
        original.set_name(tensor.original.substr(0, tensor.original.rfind(':')));
        original.set_output_index(parseNumber<std::uint32_t>(afterLast(tensor.original, ':')).value_or(UINT32_MAX));
        original.set_format(formatCode(canonicalFormat(spec.logicalFormat)).value_or(0xFF));
    }
}

} // namespace

std::string containerHeader(const OperatorEntry& op, std::uint64_t time) {
    proto::cann::DumpData message;
    message.set_version("2.0");
    message.set_dump_time(time);
    message.set_op_name(op.name);
    for (const TensorEntry& tensor : op.tensors) {
        if (tensor.io == Direction::Input) {
            describe(tensor.array.spec, *message.add_input());
        } else if (tensor.io == Direction::Output) {
            describeOutput(tensor, *message.add_output());
        } else {
            proto::cann::Memory* memory = tensor.io == Direction::Buffer ? message.add_buffer() : message.add_space();
            memory->set_size(tensor.array.spec.size.value_or(0));
        }
    }
    for (const Attribute& attribute : op.attributes) {
        if (attribute.name == kLogAttribute) {
            message.set_dfx_message(attribute.value);
        } else {
            proto::cann::OpAttr& added = *message.add_attr();
            added.set_name(attribute.name);
            added.set_value(attribute.value);
        }
    }
    const std::uint64_t length = message.ByteSizeLong();
    std::string header(asText(std::as_bytes(std::span(&length, 1))));
    message.AppendToString(&header);
    return header;
}

std::string containerBytes(OperatorEntry op, std::span<const std::string> payloads, std::uint64_t time) {
    for (std::size_t i = 0; i < payloads.size(); ++i) {
        op.tensors.at(i).array.spec.size = payloads[i].size();
    }
    std::string bytes = containerHeader(op, time);
    for (const std::string& payload : payloads) {
        bytes += payload;
    }
    return bytes;
}

} // namespace dumpscope::cann
