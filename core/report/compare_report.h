#pragma once

#include "core/compare/comparison.h"
#include "core/report/writers.h"

namespace dumpscope {

Report compareReport(const Comparison& comparison, ReportFormat format, const Job& job);

std::string headlineOf(const Comparison& comparison);

/// Pairs of a label and its text: whether inputs and weights agree, what happened, and what was covered.
std::vector<std::pair<std::string, std::string>> detailsOf(const Comparison& comparison);

/// "0.12%", or "∞".
std::string errorText(double error);

/// Why a pair was not judged, or what is to know about how it was. Mostly empty.
std::string noteOn(const Comparison& comparison, const ComparedPair& pair);

} // namespace dumpscope
