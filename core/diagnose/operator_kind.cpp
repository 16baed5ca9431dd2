#include "core/diagnose/operator_kind.h"

#include "core/base/text.h"

#include <algorithm>

namespace dumpscope {

std::string plainType(std::string_view type) {
    const bool isVariant =
        type.ends_with("__") && (type.starts_with("__i") || (type.starts_with("__r") && type != "__rshift__"));
    std::string plain = lowerCase(afterLast(type.substr(isVariant ? 3 : 0), '.'));
    std::erase(plain, '_');
    for (const std::string_view prefix : {"aclnn", "npu", "hcom", "inplace", "foreach"}) {
        plain.erase(0, plain.starts_with(prefix) ? prefix.size() : 0);
    }
    plain.resize(plain.size() -
                 (type.size() > 1 && type.ends_with('D') && type != "GatherD" && plain.ends_with('d') ? 1 : 0));
    for (const std::string_view suffix : {"ext", "v2", "v3", "v4"}) {
        plain.resize(plain.size() - (plain.ends_with(suffix) ? suffix.size() : 0));
    }
    return plain;
}

OperatorKind kindOfType(std::string_view type) {
    using enum OperatorKind;
    // The first that matches counts.
    static const std::vector<std::pair<OperatorKind, std::string_view>> kPatterns{
        {Reduce, "*allreduce* *reducescatter*"},
        {Exchange, "*allgather* *alltoall* broadcast neighborexchange*"},
        {Send, "send isend"},
        {Receive, "recv irecv receive"},
        {Allocate, "*empty* resize"},
        {Overwrite, "assign copy zero uniform normal"},
        {Fill,
         "*fill fills filltensor fillscalar maskedfill* full fulllike newfull const constant tensor scalartotensor "
         "where select swhere triu tril pad constantpad*"},
        {Cast, "cast to type typeas half float bfloat16 double tocopy"},
        {Bound, "clamp* clip* max min amax amin maximum minimum reducemax reducemin argmaxwithvalue nantonum hardtanh "
                "topk sort maxpool*"},
        {Move, "reshape view* *squeeze expand* flatten trans* permute t contiguous clone detach identity tile repeat* "
               "broadcastto concat* cat stack pack unpack unbind split* chunk *slice* narrow getitem setitem gather* "
               "index* *scatter* tensormove memcpy* copy* depend load stopgradient roll flip"},
        {Add, "add adds sub subs rsub biasadd baddbmm"},
        {Multiply, "mul muls"},
        {Reciprocal, "reciprocal inv"},
        {Divide, "div divs divide realdiv truediv truedivide floordiv mod fmod floormod remainder xdivy"},
        {Softmax, "*softmax"},
        {Logarithm, "log log2 log10 log1p"},
        {Root, "sqrt rsqrt pow"},
        {Optimizer, "*adam* apply* *momentum* sgd lamb* fusedsparse*"},
        {SpareOutputs, "*attention* *batchnorm* bn* layernorm* rmsnorm*"},
        {Arithmetic, "*matmul* mm bmm addmm linear dense gemm conv* *sum* *mean* *norm exp square neg abs *loss* "
                     "*entropy* *elu* tanh sigmoid silu addn addc* einsum *grad"}};
    const std::string plain = plainType(type);
    for (const auto& [kind, patterns] : kPatterns) {
        if (std::ranges::any_of(split(patterns, ' '),
                                [&](std::string_view glob) { return matchesGlob(glob, plain); })) {
            return kind;
        }
    }
    return Unknown;
}

bool isInBackwardPass(std::string_view name) {
    const std::string lower = lowerCase(name);
    return lower.find("gradients") != std::string::npos || lower.find(".backward") != std::string::npos;
}

} // namespace dumpscope
