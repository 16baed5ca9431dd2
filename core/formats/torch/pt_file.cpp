#include "core/formats/torch/pt_file.h"

#include "core/base/language.h"
#include "core/formats/damage_log.h"
#include "core/formats/torch/pickle.h"
#include "core/formats/torch/zip_directory.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace dumpscope::torch {
namespace {

using Kind = PickleValue::Kind;

constexpr auto kStorageClasses = std::to_array<std::pair<std::string_view, ElementType>>({
    {"torch.FloatStorage", ElementType::Float32},
    {"torch.HalfStorage", ElementType::Float16},
    {"torch.BFloat16Storage", ElementType::BFloat16},
    {"torch.DoubleStorage", ElementType::Float64},
    {"torch.LongStorage", ElementType::Int64},
    {"torch.IntStorage", ElementType::Int32},
    {"torch.ShortStorage", ElementType::Int16},
    {"torch.CharStorage", ElementType::Int8},
    {"torch.ByteStorage", ElementType::UInt8},
    {"torch.BoolStorage", ElementType::Bool},
    {"torch.ComplexFloatStorage", ElementType::Complex64},
    {"torch.ComplexDoubleStorage", ElementType::Complex128},
});

/// A tensor may be wrapped as a parameter, and that as a subclass.
constexpr int kMaxWrappers = 4;

/// A tensor as its pickle describes it, not yet checked against its storage.
struct View {
    TensorSpec spec;
    std::string storageKey;
    /// In elements.
    std::int64_t storageOffset = 0;
};

bool isNatural(const PickleValue* value) {
    return value->kind == Kind::Integer && value->number >= 0;
}

std::optional<Shape> naturals(const PickleValue& tuple) {
    if (tuple.kind != Kind::Tuple || !std::ranges::all_of(tuple.items, isNatural)) {
        return std::nullopt;
    }
    Shape numbers(tuple.items.size());
    std::ranges::transform(tuple.items, numbers.begin(), &PickleValue::number);
    return numbers;
}

Result<ElementType> typeOfStorage(std::string_view name) {
    for (const auto& [known, type] : kStorageClasses) {
        if (known == name) {
            return type;
        }
    }
    return fail(Message("the storage type {} is not supported", excerpt(name)));
}

Result<ElementType> typeOfDtype(std::string_view name) {
    // PyTorch does not pack its types of less than a byte, as CANN does those of the same name.
    const std::optional<ElementType> type = parseElementType(name);
    if (!type || traits(*type).bits < 8) {
        return fail(Message("the element type {} is not supported", excerpt(name)));
    }
    return *type;
}

/// `arguments` are storage, offset, shape, strides, requires_grad, hooks, the dtype if `hasDtype`, and metadata.
Result<View> viewFromArguments(const PickleValue& arguments, bool hasDtype) {
    const PickleValue& storage = arguments[0][0];
    if (arguments[0].kind != Kind::Persistent || storage[0].text != "storage" || storage[2].kind != Kind::String) {
        return fail(Message("the pickle has no valid storage for the tensor"));
    }
    if (!isNatural(&arguments[1])) {
        return fail(Message("the pickle has no valid storage offset for the tensor"));
    }
    View view{.storageKey = storage[2].text, .storageOffset = arguments[1].number};
    ASSIGN_OR_RETURN(view.spec.type, hasDtype ? typeOfDtype(arguments[6].text) : typeOfStorage(storage[1].text));
    view.spec.shape = naturals(arguments[2]);
    if (!view.spec.shape || !elementCount(*view.spec.shape)) {
        return fail(Message("the pickle has no valid shape for the tensor"));
    }
    std::optional<Shape> strides = naturals(arguments[3]);
    if (!strides || strides->size() != view.spec.shape->size()) {
        return fail(Message("the pickle has no valid strides for the tensor"));
    }
    view.spec.strides = std::move(*strides);
    const PickleValue& metadata = arguments[hasDtype ? 7 : 6];
    for (std::size_t key = 0; key < metadata.items.size(); key += 2) {
        if (metadata[key + 1].number == 0) {
            continue;
        }
        if (metadata[key].text == "neg") {
            view.spec.negated = true;
        } else if (metadata[key].text == "conj") {
            view.spec.conjugated = true;
        }
    }
    return view;
}

Result<View> viewFromCall(const PickleValue& callee, const PickleValue& arguments, int wrappers) {
    const std::string_view name = callee.text;
    if (name == "torch._utils._rebuild_tensor_v2" || name == "torch._utils._rebuild_tensor_v3") {
        return viewFromArguments(arguments, name.ends_with('3'));
    }
    if (wrappers == kMaxWrappers) {
        return fail(Message("the tensor is wrapped too deeply"));
    }
    if (name == "torch._utils._rebuild_parameter" || name == "torch._utils._rebuild_parameter_with_state") {
        return viewFromCall(arguments[0][0], arguments[0][1], wrappers + 1);
    }
    if (name == "torch._tensor._rebuild_from_type_v2") {
        return viewFromCall(arguments[0], arguments[2], wrappers + 1);
    }
    if (name == "collections.OrderedDict") {
        return fail(Message("the file holds an ordered dictionary, such as a state dict, not one tensor"));
    }
    return fail(Message("the pickle calls {}, which is not a known way to build a plain tensor", excerpt(name)));
}

Result<View> viewFromPickle(Bytes code) {
    ASSIGN_OR_RETURN(const Pickle pickle, Pickle::parse(code));
    const PickleValue& root = pickle.root();
    switch (root.kind) {
    case Kind::Call:
        return viewFromCall(root[0], root[1], 0);
    case Kind::Dict:
        return fail(Message("the file holds a dictionary, such as a checkpoint or a state dict, not one tensor"));
    case Kind::Tuple:
    case Kind::List:
        return fail(Message("the file holds a list or a tuple, not one tensor"));
    default:
        return fail(Message("the file holds a plain value, not one tensor"));
    }
}

/// The stride of an axis with one element is never used, so it can be anything.
bool isRowMajor(const Shape& shape, const Shape& strides) {
    std::int64_t expected = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (shape[axis] != 1 && strides[axis] != expected) {
            return false;
        }
        expected *= shape[axis];
    }
    return true;
}

/// Places a view in a storage of `size` bytes that starts at `offset` in the file.
Result<StoredArray> place(View view, std::uint64_t offset, std::uint64_t size) {
    TensorSpec& spec = view.spec;
    const Shape& shape = *spec.shape;
    if (elementCount(shape) == 0) {
        spec.strides.clear();
        spec.size = 0;
        return StoredArray{std::move(spec), offset};
    }
    const std::size_t width = traits(spec.type).bytes();
    const auto stored = static_cast<std::int64_t>(size / width);
    std::int64_t spanned = 1;
    std::int64_t withoutBroadcast = 1;
    bool overflows = false;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        std::int64_t reach = 0;
        overflows |= __builtin_mul_overflow(shape[axis] - 1, spec.strides[axis], &reach);
        overflows |= __builtin_add_overflow(spanned, reach, &spanned);
        if (spec.strides[axis] != 0) {
            withoutBroadcast *= shape[axis];
        }
    }
    if (overflows || spanned > stored - view.storageOffset) {
        return fail(Message::plural("the tensor of shape {1} reaches past its storage of {0} element",
                                    "the tensor of shape {1} reaches past its storage of {0} elements", stored,
                                    shapeText(shape)));
    }
    if (divideUp(withoutBroadcast, kMaxOverlap) > spanned) {
        return fail(Message("overlapping strides make {} elements out of {}; the limit is {} times as many",
                            countText(withoutBroadcast), countText(spanned), countText(kMaxOverlap)));
    }
    if (isRowMajor(shape, spec.strides)) {
        spec.strides.clear();
    }
    spec.size = spanned * width;
    return StoredArray{std::move(spec), offset + view.storageOffset * width};
}

Result<> checkSignature(const File& file, Buffer& scratch) {
    constexpr std::string_view kOldFormat = "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
    ASSIGN_OR_RETURN(const Bytes start, file.view(0, std::min<std::uint64_t>(file.size(), kOldFormat.size()), scratch));
    if (asText(start) == kOldFormat) {
        return fail(
            Message("PyTorch's old format, from before version 1.6, is not supported; load the file in PyTorch and "
                    "save it again"));
    }
    if (!asText(start).starts_with("PK")) {
        return fail(start.empty() ? Message("the file is empty")
                                  : Message("not a PyTorch file: it is not a ZIP archive"));
    }
    return {};
}

Result<Bytes> smallEntry(const File& file, const ZipEntry& entry, Buffer& scratch) {
    ASSIGN_OR_RETURN(const std::uint64_t offset, zipContentOffset(file, entry));
    if (entry.size > kMaxPickleSize) {
        return fail(Message("the entry {} has {}, too much for one tensor; the limit is {}", excerpt(entry.name),
                            sizeText(entry.size), sizeText(kMaxPickleSize)));
    }
    return file.view(offset, entry.size, scratch);
}

Result<StoredArray> locateTensor(const File& file) {
    Buffer scratch;
    RETURN_IF_ERROR(checkSignature(file, scratch));
    ASSIGN_OR_RETURN(const std::vector<ZipEntry> entries, readZipDirectory(file));
    // The top folder has the name that the file had when it was saved.
    const auto pickle = std::ranges::find_if(entries, [](const ZipEntry& entry) {
        return entry.name.ends_with("/data.pkl") && entry.name.find('/') == entry.name.rfind('/');
    });
    if (pickle == entries.end()) {
        return fail(Message("not a PyTorch file: the archive has no data.pkl"));
    }
    const std::string folder = pickle->name.substr(0, pickle->name.find('/') + 1);
    ASSIGN_OR_RETURN(const Bytes code, smallEntry(file, *pickle, scratch));
    ASSIGN_OR_RETURN(View view, viewFromPickle(code));

    if (const auto order = std::ranges::find(entries, folder + "byteorder", &ZipEntry::name); order != entries.end()) {
        ASSIGN_OR_RETURN(const Bytes word, smallEntry(file, *order, scratch));
        view.spec.bigEndian = asText(word) == "big";
        if (!view.spec.bigEndian && asText(word) != "little") {
            return fail(Message("the byte order {} is unknown", excerpt(asText(word))));
        }
    }
    const auto storage = std::ranges::find(entries, folder + "data/" + view.storageKey, &ZipEntry::name);
    if (storage == entries.end()) {
        return fail(Message("the archive lacks the storage {}", excerpt(view.storageKey)));
    }
    ASSIGN_OR_RETURN(const std::uint64_t offset, zipContentOffset(file, *storage));
    return place(std::move(view), offset, storage->size);
}

} // namespace

Result<StoredArray> readPtHeader(const File& file) {
    Result<StoredArray> array = locateTensor(file);
    if (!array) {
        array.error().file = file.path();
    }
    return array;
}

} // namespace dumpscope::torch
