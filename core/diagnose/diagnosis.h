#pragma once

#include "core/catalog/coverage.h"
#include "core/diagnose/trace.h"
#include "core/formats/cann/host_log.h"

namespace dumpscope {

enum class Mechanism : std::uint8_t {
    Overflow,
    OverflowingCast,
    Saturation,
    ZeroDenominator,
    NonPositiveArgument,
    MaskedRow,
    InvalidOperation,
    UnwrittenMemory,
    CollectiveOverflow,
    Received,
    Arrived,
    Changed,
    DeviceOverflow,
    IndexOutOfRange,
    Saved,
};

struct MechanismTexts {
    /// For programs: "zero_denominator".
    std::string_view key;
    /// "Division by zero in {}", for the operator.
    std::string_view title;
    std::string_view remedy;
};

const MechanismTexts& textsOf(Mechanism mechanism);

enum class Confidence : std::uint8_t { Certain, Likely, Possible };

std::string_view confidenceName(Confidence confidence);

/// What came of an origin.
struct Spread {
    std::uint64_t operators = 0;
    std::uint64_t otherRanks = 0;
    /// How often it began anew, in other steps or on other ranks.
    std::uint64_t recurrences = 0;
    bool lastsIntoLaterSteps = false;
    bool reachesWeights = false;
    bool isInEveryStep = false;
};

/// One origin, with all that follows from it folded in.
struct Finding {
    TensorId tensor;
    OriginKind originKind;
    Spread spread;
    /// An overflow in the backward pass that left no trace in the next step, as under loss scaling.
    bool isRoutine = false;

    Mechanism mechanism = Mechanism::Overflow;
    Confidence confidence = Confidence::Certain;
    std::string explanation;
    /// What to dump to learn more. Empty if nothing is lacking.
    std::string nextStep;
    std::string sourceLine;
    /// The first offending element, by row-major position.
    std::optional<std::int64_t> index;
    std::optional<Number> value;
    /// The earlier tensor of which this one is a spoilt copy.
    std::optional<TensorId> unspoilt;
};

/// A kernel fault, from a host log, an exception dump or both.
struct Incident {
    cann::LoggedIncident logged;
    std::string logFile;
    std::optional<TensorId> tensor;
    std::string sourceLine;

    /// "Kernel fault in GatherV2 (device 0, stream 3, task 17)"
    std::string title() const;
    /// The errors in words, the arguments, and what to collect next.
    std::vector<std::string> lines() const;
};

struct SetAside {
    /// The first of its kind at this operator.
    TensorId tensor;
    BenignReason benignReason;
    /// With all that carry its values, in every step and rank.
    std::uint64_t tensors;
};

struct Diagnosis {
    Catalog catalog;
    Coverage coverage;
    Trace trace;
    /// The origin first.
    std::vector<Finding> findings;
    std::vector<Incident> incidents;
    std::vector<SetAside> setAside;
    /// Those of the catalog, and logs that could not be read.
    std::vector<Error> problems;
    /// Tensors whose statistics say whether they hold NaN or Inf, and those of which that is unknown.
    std::uint64_t checked = 0;
    std::uint64_t unchecked = 0;

    bool foundAnything() const { return !findings.empty() || !incidents.empty(); }
    bool isComplete() const;
    std::string headline() const;
};

/// Judges what has been scanned. Values are read again only to explain the first findings.
Result<Diagnosis> diagnose(const Catalog& catalog, const Job& job);

/// "Overflow in MatMul-op7 (step 1, rank 2)"
std::string titleOf(const Catalog& catalog, const Finding& finding);

} // namespace dumpscope
