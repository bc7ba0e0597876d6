#pragma once

#include "transports/command/convention.h"

namespace outvote {

// Each throws an OptionError.

/// A decoder for toml-lang/toml-test: TOML on standard input, tagged JSON on standard output.
CommandConvention toml_test_convention(const TransportConfig& config);

/// A parser for nst/JSONTestSuite: a path as the last argument, and only an exit code.
CommandConvention json_test_suite_convention(const TransportConfig& config);

}  // namespace outvote
