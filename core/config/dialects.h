#pragma once

#include "core/config/section.h"

// Each producer's file: its rules, and how it is written.
namespace dumpscope::config {

void readAclJson(const Section& top, DumpConfig& config);
void readGeOptions(const Section& top, DumpConfig& config);
void readMindSporeJson(const Section& top, DumpConfig& config);
void readMsprobeJson(const Section& top, DumpConfig& config);

/// Takes the lines of any language that set options, such as `ge.exec.dumpMode=all` or `{"ge.exec.dumpMode", "all"},`.
rapidjson::Document geOptionsInLines(std::string_view text);

/// What the next run should dump, with all names resolved.
struct DumpPlan {
    struct Model {
        /// Empty if it is unknown.
        std::string name;
        /// Empty for all of them.
        std::vector<std::string> operators;
    };

    DumpMode mode = DumpMode::Tensors;
    std::string dumpPath;
    /// At least one.
    std::vector<Model> models;
    NumberSet steps;
    NumberSet ranks;
    std::optional<Direction> io;
    /// The operators are the kernels of a compiled graph, not calls in Python.
    bool isOfKernels = false;

    std::vector<std::string> operators() const;
    /// "input", "output" or "all".
    std::string_view ioName() const { return io ? directionName(*io) : "all"; }
};

struct Written {
    std::string text;
    /// How to hand it to the producer, and then what of the plan it cannot express.
    std::vector<Message> advice;
};

Result<Written> writeAclJson(const DumpPlan& plan);
Result<Written> writeGeOptions(const DumpPlan& plan);
Result<Written> writeMindSporeJson(const DumpPlan& plan);
Result<Written> writeMsprobeJson(const DumpPlan& plan);

struct Dialect {
    void (*read)(const Section& top, DumpConfig& config);
    Result<Written> (*write)(const DumpPlan& plan);
};

Dialect dialectOf(ConfigKind kind);

/// What holds for both of CANN's forms.
void addCannAdvice(const DumpPlan& plan, std::vector<Message>& advice);

} // namespace dumpscope::config
