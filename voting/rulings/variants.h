#pragma once

#include "core/model/finding.h"

namespace outvote {

/// The finding's own core and its variants, each as a finding with no variants.
std::vector<Finding> cores_of(Finding finding);

/// Makes one finding of `cores`, with the one at `head` as its own.
Finding joined_under(const std::string& id, std::vector<Finding> cores, std::size_t head);

/// Those of all its cores.
std::vector<std::string> former_ids_of(const Finding& finding);

/// The findings, or else the variants, that are known by an id that starts with `prefix`. An id of
/// today goes before a former one, and a whole id before its start. A variant comes with the cases
/// of its finding.
std::vector<Finding> find_by_id(const std::vector<Finding>& findings, std::string_view prefix);

}  // namespace outvote
