#pragma once

#include "core/catalog/catalog.h"
#include "core/ops/variants.h"
#include "core/verify/operand.h"

#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace dumpscope {

/// Names an input or an argument: by its position among the operands, or by its name in the signature or its keyword.
/// Of several, as in `{"dim", "axis"}`, the first that the call has counts.
class Key {
public:
    using Choice = std::variant<int, const char*>;

    Key(int position) : m_choices{position} {}
    Key(const char* name) : m_choices{name} {}
    Key(std::initializer_list<Choice> choices) : m_choices(choices) {}

    const std::vector<Choice>& choices() const { return m_choices; }

private:
    std::vector<Choice> m_choices;
};

/// One execution, as a reference sees it. Reversed operands, as those of `__rsub__`, are put back in order.
class Call {
public:
    /// `tensor` is any of the execution's. `catalog` must outlive the call.
    Call(const Catalog& catalog, const TensorView& tensor, std::shared_ptr<OperandReading> reading);

    const TensorView& tensor() const { return m_tensor; }
    const Meaning& meaning() const { return m_tensor.meaning(); }
    Variant variant() const { return variantOf(m_tensor.opType()); }
    /// A kernel's dump may lack any attribute, so one that is absent need not have its default.
    bool isKernel() const { return m_tensor.callKind() == CallKind::Kernel; }

    /// Whether a tensor is given, or an argument other than None.
    bool has(const Key& key) const;
    bool hasTensor(const Key& key) const { return !inputsAt(key).empty(); }

    /// Whether a list of tensors is given.
    bool isList(const Key& key) const;

    /// A tensor, or a number in its place, as a kernel receives it.
    Checkable<Operand> input(const Key& key) const;
    /// The number `absent` if it is not given.
    Checkable<Operand> inputOr(const Key& key, double absent) const;
    /// The tensors of a list.
    Checkable<std::vector<Operand>> inputs(const Key& key) const;
    /// Every input tensor, in the order of the dump.
    Checkable<std::vector<Operand>> allInputs() const;

    /// By position or by its name in the signature.
    Checkable<Operand> output(const Key& key = 0) const;
    Checkable<std::vector<Operand>> allOutputs() const;

    /// Null if it is absent or None.
    const ArgumentValue* argument(const Key& key) const;

    /// These also read a small tensor, and take a truth value as 0 or 1.
    Checkable<double> number(const Key& key) const;
    Checkable<std::int64_t> integer(const Key& key) const;
    /// One integer gives a list of one.
    Checkable<Shape> integers(const Key& key) const;
    bool flag(const Key& key) const { return number(key).value_or(0) != 0; }
    /// Empty if it is no text.
    std::string_view text(const Key& key) const;

    /// For a call on lists of tensors, such as `_foreach_add`: the call on the items with this index.
    Call item(std::size_t index) const;

    /// For a backward call that holds only gradients: its forward call. `input(0)` is then the gradient of that
    /// call's first output.
    Checkable<Call> forward() const;

private:
    struct Port {
        TensorView tensor;
        std::optional<std::uint32_t> position;
        std::string_view name;
        std::string_view inner;
    };

    static std::vector<TensorView> tensorsOf(const std::vector<Port>& ports);
    static std::vector<TensorView> tensorsAt(const std::vector<Port>& ports, const Key& key);
    std::vector<TensorView> inputsAt(const Key& key) const { return tensorsAt(m_inputs, key); }
    std::optional<std::uint32_t> operandPositionOf(const Argument& argument) const;
    Checkable<Operand> given(const Key& key) const;
    Checkable<Operand> operandOf(const TensorView& tensor) const;
    Checkable<std::vector<Operand>> operandsOf(const std::vector<TensorView>& tensors) const;

    const Catalog* m_catalog;
    TensorView m_tensor;
    std::shared_ptr<OperandReading> m_reading;
    std::vector<Port> m_inputs;
    std::vector<Port> m_outputs;
    std::vector<Argument> m_arguments;
};

} // namespace dumpscope
