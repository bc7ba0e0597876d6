#include "transports/process/fault_reports.h"

#include "core/model/regex.h"

namespace outvote {

bool holds_sanitizer_report(std::string_view errors) {
  // Never destroyed: the thread that reads the logs runs until the program ends.
  static const auto* const report = new Regex(sanitizer_pattern);
  return report->finds(errors);
}

bool holds_panic(std::string_view errors) {
  static const Regex panic(panic_pattern);
  return panic.finds(errors);
}

}  // namespace outvote
