#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/member.h"

namespace outvote {

/// With fewer samples, even the least and the greatest do not bound the median firmly enough.
inline constexpr std::size_t fewest_samples = 7;

/// How long some work takes, in seconds, net of its overhead. No figure is negative.
struct Estimate {
  double median = 0;
  double low = 0;  ///< With `high`, a 95% interval for the median.
  double high = 0;
  double p5 = 0;
  double p25 = 0;
  double p75 = 0;
  double p95 = 0;
  double gross = 0;                ///< The median before anything was subtracted.
  std::optional<double> overhead;  ///< The median that was subtracted, if one was.
  std::size_t samples = 0;

  /// It cannot be told from no work at all: only `high` says anything.
  bool below_noise() const { return low <= 0; }
};

/// `times` less the median of `overheads`, which may be empty. The interval comes from order
/// statistics, so it assumes no distribution, and it covers the uncertainty of both medians.
/// `times` must not be empty.
Estimate estimate(std::vector<double> times, std::vector<double> overheads);

/// How one implementation fared on one input.
struct Timing {
  enum class Outcome : std::uint8_t {
    timed,
    unconfirmed,   ///< Timed, but no vote or ruling says that its answers are right.
    disqualified,  ///< It gave a wrong answer, crashed or ran out of time.
    skipped,       ///< It abstained or was absent.
  };

  Outcome outcome = Outcome::timed;
  std::string reason;  ///< Unless `timed`. May hold foreign text.
  /// Each is the sum over the steps with that verb. Nothing if there is none, or no time stands.
  std::optional<Estimate> compile;
  std::optional<Estimate> run;
};

std::string_view to_string(Timing::Outcome outcome);

struct InputTimings {
  std::string name;
  std::vector<Timing> members;
  bool open = false;  ///< Some step's verdict calls for attention.
};

struct Benchmark {
  std::string panel_name;
  std::vector<Member> members;
  std::vector<InputTimings> inputs;
};

/// One implementation over all inputs.
struct TimingTotal {
  std::size_t member = 0;
  std::size_t timed = 0;  ///< Counts of inputs.
  std::size_t disqualified = 0;
  /// The sums of its medians over the common inputs. No `run` if it is not ranked.
  std::optional<double> compile;
  std::optional<double> run;
  bool gross = false;  ///< Some of its times include the transport.
};

struct TimingRanking {
  std::size_t common_inputs = 0;    ///< Those that all the ranked implementations have a time for.
  std::vector<TimingTotal> totals;  ///< Fastest first, then those that are not ranked.
};

/// Ranks those that ran something and were never disqualified, on the inputs that they all ran, so
/// that neither skipping nor failing wins time.
TimingRanking rank_timings(const Benchmark& benchmark);

}  // namespace outvote
