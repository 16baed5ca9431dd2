#include "core/verify/loops.h"
#include "core/verify/references/tables.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>

// Convolution and pooling, of tensors of the shape [batch, channels, ...].

namespace dumpscope {
namespace {

/// The multiplications that are done without sampling.
constexpr double kExactWork = 0x1p23;
/// Keeps all arithmetic on positions far from overflow.
constexpr std::int64_t kMaxSetting = std::int64_t{1} << 14;

/// How a window slides over an image. Each list has an entry for each spatial axis.
struct Window {
    struct Tap {
        std::int64_t inImage;
        std::int64_t inWindow;
    };

    /// The places of the window that lie in the image, for a row-major position in the result.
    std::vector<Tap> tapsAt(std::int64_t position) const {
        const Shape index = indexAt(result, position);
        std::vector<Tap> taps{{0, 0}};
        for (std::size_t axis = 0; axis < image.size(); ++axis) {
            std::vector<Tap> longer;
            for (const Tap tap : taps) {
                for (std::int64_t k = 0; k < size[axis]; ++k) {
                    if (const std::int64_t at = imageIndex(axis, index[axis], k); at >= 0 && at < image[axis]) {
                        longer.push_back({tap.inImage * image[axis] + at, tap.inWindow * size[axis] + k});
                    }
                }
            }
            taps = std::move(longer);
        }
        return taps;
    }

    std::int64_t imageIndex(std::size_t axis, std::int64_t inResult, std::int64_t inWindow) const {
        const std::int64_t shift = inWindow * dilation[axis] - padding[axis];
        if (!isTransposed) {
            return inResult * stride[axis] + shift;
        }
        return (inResult - shift) % stride[axis] == 0 ? (inResult - shift) / stride[axis] : -1;
    }

    Shape image;
    Shape result;
    Shape size;
    Shape stride;
    /// Before the image.
    Shape padding;
    Shape dilation;
    bool isTransposed = false;
};

Shape spatialShape(const Operand& tensor) {
    return {tensor.shape().begin() + 2, tensor.shape().end()};
}

/// One value stands for all axes. A kernel's list may begin with the batch and the channels.
Checkable<Shape> settingOf(const Call& call, const Key& key, const Shape& usual, std::int64_t least = 1) {
    if (!call.has(key)) {
        return usual;
    }
    ASSIGN_OR_RETURN(Shape values, call.integers(key));
    if (values.size() == 1) {
        values.resize(usual.size(), values.front());
    } else if (values.size() == usual.size() + 2 && values[0] == 1 && values[1] == 1) {
        values.erase(values.begin(), values.begin() + 2);
    }
    const auto isValid = [least](std::int64_t value) { return value >= least && value <= kMaxSetting; };
    RETURN_IF_ERROR(requireShapes(values.size() == usual.size() && std::ranges::all_of(values, isValid)));
    return values;
}

/// Where the call does not give it in numbers, the padding is what the shapes need, with the odd element after.
Checkable<Shape> paddingOf(const Call& call, const Window& window) {
    Shape even(window.image.size());
    if (const Checkable<Shape> pairs = call.integers({"pads", "pad_list"}); pairs && pairs->size() == 2 * even.size()) {
        for (std::size_t axis = 0; axis < even.size(); ++axis) {
            even[axis] = std::clamp<std::int64_t>((*pairs)[2 * axis], 0, kMaxSetting);
        }
        return even;
    }
    if (call.integers("padding")) {
        return settingOf(call, "padding", even, 0);
    }
    for (std::size_t axis = 0; axis < even.size(); ++axis) {
        const std::int64_t reach =
            (window.result[axis] - 1) * window.stride[axis] + (window.size[axis] - 1) * window.dilation[axis] + 1;
        even[axis] = std::max<std::int64_t>(reach - window.image[axis], 0) / 2;
    }
    return even;
}

Checkable<> requireImages(const Operand& x, const Operand& y) {
    if (x.rank() < 3 || !x.tensor() || !traits(x.type()).isFloating()) {
        return unchecked(UncheckedReason::NoReference);
    }
    if (x.count() / std::max<std::int64_t>(x.extent(0), 1) > Operand::kMaxLoaded) {
        return unchecked(UncheckedReason::TooLarge);
    }
    return requireShapes(x.rank() == y.rank() && x.extent(0) == y.extent(0) && x.count() > 0 && y.count() > 0);
}

/// The images of a batch. Those of the sample are read once, and any other whenever it is needed.
class Images {
public:
    explicit Images(const Operand& x) : m_x(x), m_size(x.count() / x.extent(0)) {
        constexpr std::int64_t kMaxKept = std::int64_t{1} << 22;
        const std::int64_t count = x.extent(0);
        const std::int64_t kept = std::clamp<std::int64_t>(kMaxKept / m_size, 1, count);
        for (std::int64_t i = 0; i < kept; ++i) {
            const std::int64_t image = count - 1 - i * (count - 1) / std::max<std::int64_t>(kept - 1, 1);
            m_kept.emplace(image, at(image));
            m_indices.push_back(image);
        }
    }

    const std::vector<std::int64_t>& kept() const { return m_indices; }

    Values at(std::int64_t image) const {
        const auto found = m_kept.find(image);
        return found != m_kept.end() ? found->second : Values(m_x.read({image * m_size, (image + 1) * m_size}));
    }

private:
    Operand m_x;
    std::int64_t m_size;
    std::map<std::int64_t, Values> m_kept;
    std::vector<std::int64_t> m_indices;
};

/// For each channel, both ends of a plane, by turns, and a seeded row. Whole rows hold the other edges.
std::vector<Range> sampleOf(const Operand& y, const Images& images) {
    constexpr std::int64_t kLeastRows = 64;
    constexpr std::int64_t kEndLength = 128;
    const std::int64_t channels = y.extent(1);
    const std::int64_t length = y.extent(-1);
    const std::int64_t rows = y.count() / y.extent(0) / channels / length;
    std::mt19937_64 random(static_cast<std::uint64_t>(y.count()));
    std::set<std::int64_t> chosen;
    for (std::int64_t turn = 0; turn < std::max(channels, kLeastRows); ++turn) {
        const std::int64_t plane = images.kept()[turn % std::ssize(images.kept())] * channels + turn % channels;
        chosen.insert(plane * rows + (random() % 2 == 0 ? 0 : rows - 1));
        chosen.insert(plane * rows + static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(rows)));
    }
    chosen.insert(y.count() / length - 1);
    std::vector<Range> sample;
    for (const std::int64_t row : chosen) {
        const Range whole{row * length, (row + 1) * length};
        if (length <= 2 * kEndLength) {
            sample.push_back(whole);
        } else {
            sample.insert(sample.end(), {{whole.begin, whole.begin + kEndLength}, {whole.end - kEndLength, whole.end}});
        }
    }
    return sample;
}

using PixelFormula = std::function<Estimate(const Values& image, std::int64_t channel, std::int64_t position)>;

Expectation overPixels(const Operand& x, const Operand& y, std::int64_t workPerPixel, PixelFormula formula) {
    const auto images = std::make_shared<const Images>(x);
    const std::int64_t plane = extentOfAxes(y.shape(), 2, y.rank());
    const std::int64_t size = y.count() / y.extent(0);
    Expectation expectation{y, [=, formula = std::move(formula)](Range positions, std::span<Estimate> results) {
                                for (std::int64_t at = positions.begin; at < positions.end;) {
                                    const Values image = images->at(at / size);
                                    for (const std::int64_t end = std::min((at / size + 1) * size, positions.end);
                                         at < end; ++at) {
                                        results[at - positions.begin] = formula(image, at % size / plane, at % plane);
                                    }
                                }
                            }};
    // Finding a pixel's taps costs about as much as this many multiplications.
    constexpr double kWorkForTaps = 32;
    if (static_cast<double>(y.count()) * (static_cast<double>(workPerPixel) + kWorkForTaps) > kExactWork) {
        expectation.sample = sampleOf(y, *images);
    }
    return expectation;
}

template <bool kIsTransposed>
Expectations convolution(const Call& call) {
    ASSIGN_OR_RETURN(const Operand x, call.input(0));
    ASSIGN_OR_RETURN(const Operand filter, call.input({"weight", "filter"}));
    ASSIGN_OR_RETURN(const Operand bias, call.inputOr("bias", 0));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    RETURN_IF_ERROR(requireImages(x, y));
    if (filter.rank() != x.rank() || (kIsTransposed && call.tensor().framework() != Framework::PyTorch)) {
        return unchecked(UncheckedReason::NoReference);
    }
    // The filter is [out, in / groups, ...], or [in, out / groups, ...] if it is transposed.
    const std::int64_t whole = kIsTransposed ? x.extent(1) : y.extent(1);
    const std::int64_t grouped = kIsTransposed ? y.extent(1) : x.extent(1);
    RETURN_IF_ERROR(requireShapes(filter.count() > 0 && filter.extent(0) == whole && grouped % filter.extent(1) == 0 &&
                                  whole % (grouped / filter.extent(1)) == 0 &&
                                  broadcastsTo(bias.shape(), {y.extent(1)})));
    const std::int64_t groups = grouped / filter.extent(1);
    const std::int64_t inputs = x.extent(1) / groups;
    const std::int64_t outputs = y.extent(1) / groups;
    Window window{.image = spatialShape(x),
                  .result = spatialShape(y),
                  .size = spatialShape(filter),
                  .isTransposed = kIsTransposed};
    const Shape ones(window.image.size(), 1);
    ASSIGN_OR_RETURN(window.stride, settingOf(call, {"stride", "strides"}, ones));
    ASSIGN_OR_RETURN(window.dilation, settingOf(call, {"dilation", "dilations"}, ones));
    ASSIGN_OR_RETURN(window.padding, paddingOf(call, window));
    ASSIGN_OR_RETURN(const Values weights, filter.load());
    const Values biases(bias.readBroadcast({y.extent(1)}, {0, y.extent(1)}));
    const std::int64_t plane = *elementCount(window.image);
    const std::int64_t taps = *elementCount(window.size);
    const auto formula = [=, type = y.type()](const Values& image, std::int64_t channel, std::int64_t position) {
        const std::int64_t first = channel / outputs * inputs;
        const std::int64_t start = (kIsTransposed ? first * outputs + channel % outputs : channel * inputs) * taps;
        const std::int64_t step = kIsTransposed ? outputs * taps : taps;
        Sum sum;
        double rounding = 0;
        for (const Window::Tap tap : window.tapsAt(position)) {
            const double before = sum.total().value;
            for (std::int64_t i = 0; i < inputs; ++i) {
                sum.add(image[(first + i) * plane + tap.inImage] * weights[start + i * step + tap.inWindow]);
            }
            if (kIsTransposed) {
                // Each tap's sum may be stored, and added into the stored result.
                rounding += mayRound(sum.total().value - before, type).loss + mayRound(sum.total().value, type).loss;
            }
        }
        if (biases[channel] != 0) {
            // The bias may start the sum, or be added to its rounded result.
            rounding += mayRound(sum.total().value, type).loss;
            sum.add(biases[channel]);
        }
        return sum.total() + Estimate(0, rounding);
    };
    Expectation expectation = overPixels(x, y, inputs * taps, formula);
    expectation.assumesArguments = !call.has({"stride", "strides"}) || !call.has({"padding", "pads", "pad_list"}) ||
                                   call.text("data_format") == "NHWC";
    return only(expectation);
}

/// As `max_pool2d` of [channels, height, width]. Only the function's name tells that from a batch of vectors.
bool lacksBatchAxis(const Call& call, const Operand& x) {
    return call.tensor().opType().find(std::to_string(x.rank() - 1) + 'd') != std::string::npos;
}

/// `combine` takes the elements under the window, and the number of its places.
template <class Combine>
Expectations pool(const Call& call, const Key& dilation, Combine combine) {
    ASSIGN_OR_RETURN(const Operand x, call.input(0));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    RETURN_IF_ERROR(requireImages(x, y));
    if (call.tensor().framework() != Framework::PyTorch || lacksBatchAxis(call, x) || x.extent(1) != y.extent(1)) {
        return unchecked(UncheckedReason::NoReference);
    }
    Window window{.image = spatialShape(x), .result = spatialShape(y)};
    const Shape ones(window.image.size(), 1);
    ASSIGN_OR_RETURN(window.size, settingOf(call, "kernel_size", ones));
    ASSIGN_OR_RETURN(window.stride, settingOf(call, "stride", window.size));
    ASSIGN_OR_RETURN(window.dilation, settingOf(call, dilation, ones));
    ASSIGN_OR_RETURN(window.padding, paddingOf(call, window));
    const std::int64_t plane = *elementCount(window.image);
    const std::int64_t taps = elementCount(window.size).value_or(0);
    return only(overPixels(x, y, taps, [=](const Values& image, std::int64_t channel, std::int64_t position) {
        std::vector<double> values;
        for (const Window::Tap tap : window.tapsAt(position)) {
            values.push_back(image[channel * plane + tap.inImage]);
        }
        return combine(values, taps);
    }));
}

Expectations maxPool(const Call& call) {
    return pool(call, {"dilation", 4}, [](std::span<const double> values, std::int64_t) {
        const bool isOpen = values.empty() || std::ranges::any_of(values, [](double x) { return std::isnan(x); });
        return isOpen ? kAnyValue : Estimate(std::ranges::max(values));
    });
}

Estimate meanOf(std::span<const double> values, ElementType type) {
    Sum sum;
    for (const double value : values) {
        sum.add(value);
    }
    return mayRound(sum.mean(), type);
}

/// The divisor at the edges depends on further arguments, so they are left open.
Expectations averagePool(const Call& call) {
    if (call.has({"divisor_override", 6})) {
        return unchecked(UncheckedReason::NoReference);
    }
    ASSIGN_OR_RETURN(const Operand y, call.output());
    return pool(call, "dilation", [type = y.type()](std::span<const double> values, std::int64_t taps) {
        return std::ssize(values) == taps ? meanOf(values, type) : kAnyValue;
    });
}

Expectations adaptiveAveragePool(const Call& call) {
    ASSIGN_OR_RETURN(const Operand x, call.input(0));
    ASSIGN_OR_RETURN(const Operand y, call.output());
    RETURN_IF_ERROR(requireImages(x, y));
    RETURN_IF_ERROR(requireShapes(x.extent(1) == y.extent(1) && y.count() / y.extent(0) <= Operand::kMaxLoaded));
    const auto formula = [from = spatialShape(x), to = spatialShape(y),
                          type = y.type()](const Values& image, std::int64_t channel, std::int64_t position) {
        const Shape index = indexAt(to, position);
        const Shape strides = rowMajorStrides(from);
        Shape size(from.size());
        std::int64_t first = channel * *elementCount(from);
        for (std::size_t axis = 0; axis < from.size(); ++axis) {
            const std::int64_t begin = index[axis] * from[axis] / to[axis];
            size[axis] = divideUp((index[axis] + 1) * from[axis], to[axis]) - begin;
            first += begin * strides[axis];
        }
        std::vector<double> values;
        for (const std::int64_t offset : stridedOffsets(size, strides, {0, *elementCount(size)})) {
            values.push_back(image[first + offset]);
        }
        return meanOf(values, type);
    };
    return only(overPixels(x, y, x.count() / y.count(), formula));
}

constexpr auto kRows = std::to_array<ReferenceRow>({
    {"convolution", convolution<false>},
    {"transposed_convolution", convolution<true>},
    {"max_pool", maxPool},
    {"average_pool", averagePool},
    {"adaptive_average_pool", adaptiveAveragePool},
});

} // namespace

std::span<const ReferenceRow> convolutionReferences() {
    return kRows;
}

} // namespace dumpscope
