#pragma once

#include <string_view>

// What a runtime writes to standard error when it has caught a program at fault. The exit code need
// not show that: AddressSanitizer exits with 1, as a refusal does, and UBSan lets the program go
// on. The patterns mean the same to RE2 and to Python, whose `reproduce.py` is given them.

namespace outvote {

/// The first line of a sanitizer's report, or its summary. UBSan names itself in neither by
/// default.
inline constexpr std::string_view sanitizer_pattern =
    R"((ERROR|WARNING|SUMMARY): [A-Z][A-Za-z]+Sanitizer: |)"
    R"(\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tcc):\d+:\d+: runtime error: )";

/// A panic of Rust, or of Go.
inline constexpr std::string_view panic_pattern =
    R"(^thread '.*'( \(\d+\))? panicked at |^(panic|fatal error): (?s:.*)^goroutine \d+ )";

bool holds_sanitizer_report(std::string_view errors);
bool holds_panic(std::string_view errors);

}  // namespace outvote
