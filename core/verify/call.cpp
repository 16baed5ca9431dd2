#include "core/verify/call.h"

#include "core/base/text.h"
#include "core/catalog/call.h"
#include "core/catalog/query.h"
#include "core/verify/estimate.h"

#include <algorithm>
#include <iterator>

namespace dumpscope {
namespace {

bool isChosen(const Key::Choice& choice, std::optional<std::uint32_t> position, std::string_view name) {
    if (const int* wanted = std::get_if<int>(&choice)) {
        return position == static_cast<std::uint32_t>(*wanted);
    }
    return name == std::get<const char*>(choice);
}

std::optional<double> numberIn(const ArgumentValue& argument) {
    if (const bool* truth = std::get_if<bool>(&argument.value)) {
        return *truth;
    }
    return argument.real();
}

Checkable<Shape> asIntegers(std::span<const double> numbers) {
    Shape integers;
    integers.reserve(numbers.size());
    for (const double number : numbers) {
        const std::optional<std::int64_t> integer = asInteger(number);
        if (!integer) {
            return unchecked(UncheckedReason::MissingArgument);
        }
        integers.push_back(*integer);
    }
    return integers;
}

} // namespace

Call::Call(const Catalog& catalog, const TensorView& tensor, std::shared_ptr<OperandReading> reading)
    : m_catalog(&catalog), m_tensor(tensor), m_reading(std::move(reading)), m_arguments(tensor.arguments()) {
    for (const TensorView& sibling : tensor.siblings()) {
        CallPosition where = callPositionOf(sibling.execution(), sibling.record(), catalog.pools().strings);
        if (holdsOnlyGradients(sibling.execution()) && !where.position) {
            const std::string_view path = sibling.argument();
            where.position = parseNumber<std::uint32_t>(path.substr(path.find('.') + 1));
        }
        if (const std::string_view name = parameterNameOf(sibling.argument()); !name.empty()) {
            where.keyword = name;
        }
        const SignatureEntry* entry = sibling.parameter();
        Port port{sibling, where.position, entry != nullptr ? entry->name : where.keyword, where.inner};
        if (sibling.io() == Direction::Output) {
            m_outputs.push_back(port);
        } else if (sibling.io() == Direction::Input) {
            if (!holdsOnlyGradients(sibling.execution())) {
                port.position = sibling.operandPosition();
            }
            m_inputs.push_back(port);
        }
    }
}

std::vector<TensorView> Call::tensorsOf(const std::vector<Port>& ports) {
    std::vector<TensorView> tensors;
    std::ranges::transform(ports, std::back_inserter(tensors), &Port::tensor);
    return tensors;
}

std::vector<TensorView> Call::tensorsAt(const std::vector<Port>& ports, const Key& key) {
    std::vector<TensorView> tensors;
    for (const Key::Choice& choice : key.choices()) {
        for (const Port& port : ports) {
            if (isChosen(choice, port.position, port.name)) {
                tensors.push_back(port.tensor);
            }
        }
        if (!tensors.empty()) {
            break;
        }
    }
    return tensors;
}

std::optional<std::uint32_t> Call::operandPositionOf(const Argument& argument) const {
    std::optional<std::uint32_t> position = argument.position;
    const Signature& signature = meaning().signature;
    if (const SignatureEntry* entry = signature.named(argument.name); entry != nullptr && !position && !isKernel()) {
        if (const auto index = static_cast<std::size_t>(entry - signature.inputs.data());
            index < signature.positionalCount) {
            position = static_cast<std::uint32_t>(index);
        }
    }
    if (meaning().isReversed && position && *position <= 1) {
        return 1 - *position;
    }
    return position;
}

const ArgumentValue* Call::argument(const Key& key) const {
    // Any choice that was given comes before any default.
    for (const bool isDefault : {false, true}) {
        for (const Key::Choice& choice : key.choices()) {
            for (const Argument& argument : m_arguments) {
                const bool isNone = std::holds_alternative<std::monostate>(argument.value.value);
                if (!isNone && argument.isDefault == isDefault &&
                    isChosen(choice, operandPositionOf(argument), argument.name)) {
                    return &argument.value;
                }
            }
        }
    }
    return nullptr;
}

bool Call::has(const Key& key) const {
    return hasTensor(key) || argument(key) != nullptr;
}

bool Call::isList(const Key& key) const {
    const std::vector<TensorView> tensors = inputsAt(key);
    return !tensors.empty() && std::ranges::any_of(m_inputs, [&](const Port& port) {
        return port.tensor.id() == tensors.front().id() && !port.inner.empty();
    });
}

Checkable<Operand> Call::operandOf(const TensorView& tensor) const {
    const TensorForm& form = tensor.form();
    if (tensor.content() == Content::Unreadable) {
        return unchecked(UncheckedReason::Unreadable);
    }
    if (!form.shape() || (form.count() != 0 && !tensor.hasElements())) {
        return unchecked(UncheckedReason::NoValues);
    }
    if (form.uncertainty() != LayoutUncertainty::None || form.spec().typeSource == TypeSource::Guess) {
        return unchecked(UncheckedReason::UnexpectedShapes);
    }
    if (traits(form.type()).kind == ElementKind::Complex) {
        return unchecked(UncheckedReason::NoReference);
    }
    return Operand(tensor, m_reading);
}

Checkable<std::vector<Operand>> Call::operandsOf(const std::vector<TensorView>& tensors) const {
    if (tensors.empty()) {
        return unchecked(UncheckedReason::NoValues);
    }
    std::vector<Operand> operands;
    operands.reserve(tensors.size());
    for (const TensorView& tensor : tensors) {
        ASSIGN_OR_RETURN(Operand operand, operandOf(tensor));
        operands.push_back(std::move(operand));
    }
    return operands;
}

Checkable<Operand> Call::input(const Key& key) const {
    ASSIGN_OR_RETURN(Operand operand, given(key));
    const ElementTraits& result =
        traits(m_outputs.empty() ? ElementType::Untyped : m_outputs.front().tensor.form().originalType());
    if (operand.tensor() || !result.isFloating() || result.type == ElementType::Float64) {
        return operand;
    }
    const double number = roundTo(operand.read({0, 1}).front(), ElementType::Float32);
    return Operand(m_reading->narrow != nullptr ? m_reading->narrow(number) : number);
}

Checkable<Operand> Call::given(const Key& key) const {
    const std::vector<TensorView> tensors = inputsAt(key);
    if (tensors.size() > 1) {
        return unchecked(UncheckedReason::NoReference);
    }
    if (!tensors.empty()) {
        return operandOf(tensors.front());
    }
    if (const ArgumentValue* value = argument(key); value != nullptr && numberIn(*value)) {
        return Operand(*numberIn(*value));
    }
    return unchecked(m_inputs.empty() ? UncheckedReason::NoValues : UncheckedReason::MissingArgument);
}

Checkable<Operand> Call::inputOr(const Key& key, double absent) const {
    return has(key) ? input(key) : Operand(absent);
}

Checkable<std::vector<Operand>> Call::inputs(const Key& key) const {
    return operandsOf(inputsAt(key));
}

Checkable<std::vector<Operand>> Call::allInputs() const {
    return operandsOf(tensorsOf(m_inputs));
}

Checkable<Operand> Call::output(const Key& key) const {
    const std::vector<TensorView> tensors = tensorsAt(m_outputs, key);
    if (tensors.size() != 1) {
        return unchecked(tensors.empty() ? UncheckedReason::NoValues : UncheckedReason::NoReference);
    }
    return operandOf(tensors.front());
}

Checkable<std::vector<Operand>> Call::allOutputs() const {
    return operandsOf(tensorsOf(m_outputs));
}

Checkable<double> Call::number(const Key& key) const {
    ASSIGN_OR_RETURN(const Operand operand, given(key));
    RETURN_IF_ERROR(requireShapes(operand.count() == 1));
    return operand.read({0, 1}).front();
}

Checkable<std::int64_t> Call::integer(const Key& key) const {
    ASSIGN_OR_RETURN(const Shape list, integers(key));
    RETURN_IF_ERROR(requireShapes(list.size() == 1));
    return list.front();
}

Checkable<Shape> Call::integers(const Key& key) const {
    const ArgumentValue* value = argument(key);
    const auto* items = value != nullptr ? std::get_if<ArgumentValue::List>(&value->value) : nullptr;
    if (items == nullptr) {
        ASSIGN_OR_RETURN(const Operand operand, given(key));
        ASSIGN_OR_RETURN(const Values values, operand.load());
        return asIntegers(values.all());
    }
    std::vector<double> numbers;
    numbers.reserve(items->size());
    for (const ArgumentValue& item : *items) {
        numbers.push_back(numberIn(item).value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    return asIntegers(numbers);
}

std::string_view Call::text(const Key& key) const {
    const ArgumentValue* value = argument(key);
    const auto* words = value != nullptr ? std::get_if<std::string>(&value->value) : nullptr;
    return words != nullptr ? std::string_view(*words) : std::string_view();
}

Call Call::item(std::size_t index) const {
    Call call = *this;
    const std::string inner = std::to_string(index);
    std::erase_if(call.m_inputs, [&](const Port& port) { return !port.inner.empty() && port.inner != inner; });
    std::erase_if(call.m_outputs,
                  [&](const Port& port) { return port.inner.empty() ? port.position != index : port.inner != inner; });
    for (Port& port : call.m_inputs) {
        port.inner = {};
    }
    for (Port& port : call.m_outputs) {
        port.position = 0;
    }
    for (Argument& argument : call.m_arguments) {
        if (const auto* items = std::get_if<ArgumentValue::List>(&argument.value.value)) {
            ArgumentValue chosen = index < items->size() ? (*items)[index] : ArgumentValue();
            argument.value = std::move(chosen);
        }
    }
    return call;
}

Checkable<Call> Call::forward() const {
    const std::optional<TensorId> forward = findForward(*m_catalog, m_tensor);
    if (!forward) {
        return unchecked(UncheckedReason::MissingForward);
    }
    return Call(*m_catalog, (*m_catalog)[*forward], m_reading);
}

} // namespace dumpscope
