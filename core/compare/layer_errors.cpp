#include "core/compare/layer_errors.h"

#include "core/base/text.h"
#include "core/catalog/call_layers.h"

#include <algorithm>

namespace dumpscope {
namespace {

/// Where the dump names no modules, the calls are cut into so many stretches.
constexpr std::size_t kStretches = 32;

/// The outputs that show how the error grows, in the step and rank that matter most.
std::vector<PairId> outputsToShow(const Comparison& comparison) {
    const std::optional<PairId> first =
        comparison.firstDivergence ? std::optional(comparison.firstDivergence->pair) : std::nullopt;
    const auto isShown = [&](const ComparedPair& pair) {
        const TensorView tensor = comparison.subject[pair.subject];
        const bool isResult = tensor.io() == Direction::Output && traits(tensor.form().originalType()).isFloating() &&
                              tensor.pass() != Pass::Update && !pair.isWeight;
        return (isResult && wasJudged(pair.agreement)) || comparison.idOf(pair) == first;
    };
    const ComparedPair* chosen = first ? &comparison[*first] : nullptr;
    if (!first) {
        for (const ComparedPair& pair : comparison.pairs) {
            if ((chosen == nullptr || pair.metrics.error > chosen->metrics.error) && isShown(pair)) {
                chosen = &pair;
            }
        }
    }
    std::vector<PairId> outputs;
    if (chosen == nullptr) {
        return outputs;
    }
    const auto placeOf = [&](const ComparedPair& pair) -> const Place& {
        return comparison.subject[pair.subject].place();
    };
    for (const ComparedPair& pair : std::ranges::equal_range(comparison.pairs, placeOf(*chosen), {}, placeOf)) {
        if (isShown(pair)) {
            outputs.push_back(comparison.idOf(pair));
        }
    }
    return outputs;
}

} // namespace

std::vector<LayerError> errorByLayer(const Comparison& comparison) {
    const auto tensorOf = [&](PairId id) { return comparison.subject[comparison[id].subject]; };
    std::vector<PairId> outputs = outputsToShow(comparison);
    const auto isFirst = [&](PairId id) {
        return comparison.firstDivergence && comparison.firstDivergence->pair == id;
    };
    if (outputs.empty()) {
        return {};
    }
    const CallLayers callLayers = CallLayers::ofPlace(comparison.subject, tensorOf(outputs.front()).place());
    const auto isInLayer = [&](PairId id) { return isModelLayer(callLayers.of(tensorOf(id))); };
    const bool hasModules = std::ranges::any_of(outputs, isInLayer);
    if (hasModules) {
        std::erase_if(outputs, [&](PairId id) { return !isInLayer(id) && !isFirst(id); });
    }

    std::vector<LayerError> layers;
    const std::size_t stretch = outputs.size() / kStretches + 1;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const ComparedPair& pair = comparison[outputs[i]];
        const TensorView tensor = tensorOf(outputs[i]);
        const std::string_view layer = isInLayer(outputs[i]) ? blockOf(callLayers.of(tensor)) : std::string_view();
        const bool continues = !layers.empty() && layers.back().pass == tensor.pass() &&
                               (hasModules ? layers.back().layer == layer : i % stretch != 0);
        if (!continues) {
            layers.push_back({.layer = std::string(layer), .pass = tensor.pass(), .pair = outputs[i]});
        }
        // A module's further outputs, such as attention weights, are not what the next layer takes.
        if (LayerError& last = layers.back();
            !continues || isFirst(outputs[i]) || (!isFirst(last.pair) && tensor.slot() == 0)) {
            last.pair = outputs[i];
            last.error = pair.metrics.error;
            last.allowed = pair.allowed;
            last.differs = pair.agreement == Agreement::Differs;
        }
    }
    for (LayerError& layer : layers) {
        if (layer.layer.empty()) {
            layer.layer = afterLast(tensorOf(layer.pair).op(), '/');
        }
    }
    return layers;
}

} // namespace dumpscope
