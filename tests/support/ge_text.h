#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

// Builds GE graphs in their text form.
namespace dumpscope::test {

/// A float16 port. `more` is further fields of the descriptor.
inline std::string gePort(std::string_view side, const std::vector<int>& shape, std::string_view more = "") {
    std::string dims;
    for (const int extent : shape) {
        dims += fmt::format("dim: {} ", extent);
    }
    return fmt::format("{}_desc {{ dtype: DT_FLOAT16 shape {{ {}}} layout: \"ND\" {} }} ", side, dims, more);
}

inline std::string geOp(std::string_view name, std::string_view type, const std::vector<std::string>& inputs,
                        std::string_view fields) {
    std::string edges;
    for (const std::string& input : inputs) {
        edges += fmt::format("input: \"{}\" ", input);
    }
    return fmt::format("op {{ name: \"{}\" type: \"{}\" {}{}}}\n", name, type, edges, fields);
}

inline std::string geGraph(std::string_view operators) {
    return fmt::format("graph {{ name: \"net\"\n{}}}\n", operators);
}

/// x -> a/Mul (with the weight w) -> a/Reshape -> b/Exp -> b/Neg, all of two float16 elements. b/Exp was "old/Exp".
inline std::string geChain() {
    const std::string in = gePort("input", {2});
    const std::string out = gePort("output", {2});
    const std::string fused = R"(attr { key: "_datadump_original_op_names" value { list { s: "old/Exp" } } })";
    return geGraph(
        geOp("x", "Data", {}, out) + geOp("w", "Const", {}, out) + geOp("a/Mul", "Mul", {"x:0", "w:0"}, in + in + out) +
        geOp("a/Reshape", "Reshape", {"a/Mul:0"}, in + out) + geOp("b/Exp", "Exp", {"a/Reshape:0"}, in + out + fused) +
        geOp("b/Neg", "Neg", {"b/Exp:0"}, in + out));
}

constexpr std::string_view kGeGraphName = "ge_proto_00001_graph_1_Build.txt";

} // namespace dumpscope::test
