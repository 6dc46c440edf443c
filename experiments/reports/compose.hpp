#pragma once

#include <gramsmith/experiments/reports/document.hpp>
#include <gramsmith/experiments/reports/findings.hpp>

namespace gramsmith::detail {

/// The report of a study, with its figures not yet drawn. `builds` are sentences on
/// the software.
Document compose_report(const Findings& findings, const Texts& warnings, const Texts& builds);

}  // namespace gramsmith::detail
