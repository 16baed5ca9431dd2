#pragma once

#include "core/diagnose/diagnosis.h"

namespace dumpscope {

/// Fills in the mechanism and the evidence of a finding. Values that cannot be read only make it say less.
void explain(const Diagnosis& diagnosis, Finding& finding, bool readsValues, const Job& job);

/// The innermost line of the program that called a tensor's operator, from the dump or a graph. Empty if unknown.
std::string sourceLineOf(const Catalog& catalog, const TensorView& tensor, const Job& job);

/// The innermost frame outside installed Python packages, or else the innermost.
std::string usersLineOf(std::string_view sourceLines);

} // namespace dumpscope
