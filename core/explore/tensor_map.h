#pragma once

#include "core/explore/elements.h"
#include "core/explore/plane.h"
#include "core/tensor/kernels/kernels.h"

namespace dumpscope {

/// What a map shows: a tensor that has elements, and how it is laid flat.
struct TensorMap {
    TensorMap(Catalog owner, TensorId shown);

    /// Its device layout as it lies in the file, padding included.
    TensorMap inStorageOrder() const;

    TensorView tensor() const { return catalog[id]; }
    const TensorForm& form() const { return storedForm ? *storedForm : alignedForm ? *alignedForm : tensor().form(); }
    /// Whether each cell is one element of the file.
    bool showsElements() const { return !subtracted && !plane.isReduced(); }
    /// The logical index of an element of the plane. Nothing for padding.
    std::optional<Shape> logicalIndex(const Shape& index) const;
    Shape planeIndex(const Shape& logical) const;

    Catalog catalog;
    TensorId id;
    Plane plane;
    /// A tensor of the same shape, to show the difference from.
    std::shared_ptr<const TensorMap> subtracted;
    std::optional<ValueRange> highlight;
    /// What the colours span, if not the tensor's own extremes.
    std::optional<ValueRange> range;
    std::shared_ptr<const TensorForm> storedForm;
    /// The tensor in the shape of one that it is compared with.
    std::shared_ptr<const TensorForm> alignedForm;
};

/// A sheet with its files open.
class OpenTensorMap {
public:
    static Result<OpenTensorMap> open(const TensorMap& tensorMap);

    TensorSource source() const;
    /// As `readValues`, less the subtracted tensor.
    Result<std::span<double>> values(const Region& region) const;
    /// Cuts regions into pieces that are cheap to read at once.
    std::vector<Region> split(const std::vector<Region>& regions, std::int64_t bytes) const;

private:
    OpenTensorMap(const TensorMap& tensorMap, OpenTensor tensor)
        : m_tensorMap(&tensorMap), m_tensor(std::move(tensor)) {}

    const TensorMap* m_tensorMap;
    OpenTensor m_tensor;
    std::optional<OpenTensor> m_subtracted;
};

struct ElementDetails {
    /// In the sheet's plane.
    Shape index;
    /// Its logical index, value, bits and file offset.
    std::string text;
};

/// The most alarming element in these cells. Nothing if they hold none.
Result<std::optional<ElementDetails>> worstElementIn(const TensorMap& tensorMap, const CellRange& cells,
                                                     const Job& job);

} // namespace dumpscope
