#include "core/explore/tensor_map.h"

#include "core/base/language.h"
#include "core/base/text.h"
#include "core/tensor/block_walk.h"
#include "core/tensor/kernels/fold.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace dumpscope {

TensorMap::TensorMap(Catalog owner, TensorId shown)
    : catalog(std::move(owner)), id(shown), plane(tensor().form().layout().shape()) {}

TensorMap TensorMap::inStorageOrder() const {
    const TensorForm& logical = tensor().form();
    TensorSpec spec = logical.spec();
    spec.format.clear();
    spec.logicalShape.reset();
    spec.shape = logical.deviceShape();
    TensorMap stored(catalog, id);
    stored.storedForm = std::make_shared<const TensorForm>(std::move(spec));
    stored.plane = Plane(stored.form().layout().shape());
    return stored;
}

std::optional<Shape> TensorMap::logicalIndex(const Shape& index) const {
    return storedForm ? tensor().form().layout().indexOf(positionOf(plane.shape(), index)) : index;
}

Shape TensorMap::planeIndex(const Shape& logical) const {
    return storedForm ? indexAt(plane.shape(), tensor().form().layout().offsetOf(logical)) : logical;
}

Result<OpenTensorMap> OpenTensorMap::open(const TensorMap& tensorMap) {
    ASSIGN_OR_RETURN(OpenTensor tensor, OpenTensor::open(tensorMap.tensor()));
    OpenTensorMap result(tensorMap, std::move(tensor));
    if (tensorMap.subtracted) {
        ASSIGN_OR_RETURN(OpenTensor subtracted, OpenTensor::open(tensorMap.subtracted->tensor()));
        result.m_subtracted.emplace(std::move(subtracted));
    }
    return result;
}

TensorSource OpenTensorMap::source() const {
    TensorSource source = m_tensor.source();
    source.form = &m_tensorMap->form();
    return source;
}

Result<std::span<double>> OpenTensorMap::values(const Region& region) const {
    ASSIGN_OR_RETURN(const std::span<double> values, readValues(source(), region));
    if (m_subtracted) {
        TensorSource other = m_subtracted->source();
        other.form = &m_tensorMap->subtracted->form();
        ASSIGN_OR_RETURN(const std::span<double> before, readValues(other, region, 1));
        // A NaN or an infinity that stays is no change.
        std::ranges::transform(values, before, values.begin(), [](double a, double b) {
            return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : a - b;
        });
    }
    return values;
}

std::vector<Region> OpenTensorMap::split(const std::vector<Region>& regions, std::int64_t bytes) const {
    std::vector<Region> pieces;
    for (const Region& region : regions) {
        std::ranges::move(splitInLogicalOrder(region, elementsIn(bytes, m_tensorMap->form())),
                          std::back_inserter(pieces));
    }
    return pieces;
}

Result<std::optional<ElementDetails>> worstElementIn(const TensorMap& tensorMap, const CellRange& cells,
                                                     const Job& job) {
    ASSIGN_OR_RETURN(const OpenTensorMap open, OpenTensorMap::open(tensorMap));
    const auto severity = [](double value) { return severityOf(std::bit_cast<std::uint64_t>(value)); };
    std::optional<Shape> index;
    double worst = 0;
    for (const Region& block : open.split(tensorMap.plane.regionsOf(cells), kBlockBytes)) {
        ASSIGN_OR_RETURN(const std::span<double> values, job.stopped() ? cancelled() : open.values(block));
        if (const auto found = std::ranges::max_element(values, {}, severity);
            !index || severity(*found) > severity(worst)) {
            worst = *found;
            index = indexIn(block, found - values.begin());
        }
    }
    if (!index) {
        return std::nullopt;
    }
    ASSIGN_OR_RETURN(const Elements element, threadReader().readLogical(open.source(), regionAt(*index)));
    const std::optional<Shape> logical = tensorMap.logicalIndex(*index);
    const auto offset =
        static_cast<std::uint64_t>(tensorMap.form().layout().offsetOf(*index) * traits(element.type).bits / 8);
    return ElementDetails{*index, translated("{} = {}{}   bits {}   file offset {}",
                                             logical ? indexText(*logical) : translated("padding"),
                                             valueText(element, 0, false),
                                             tensorMap.subtracted ? translated(", differs by ") + shortText(worst) : "",
                                             bitsText(element, 0), countText(open.source().offset + offset))};
}

} // namespace dumpscope
