#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace outvote {

struct Case;
struct RecordedSteps;
class Validator;

/// Fewer samples that are alike may be so by chance.
inline constexpr std::size_t least_samples = 3;
/// Of the changes that cure a case, so many of the gentlest are kept.
inline constexpr std::size_t most_repairs = 3;
/// So many cases of one kind are stored or shown as examples of it.
inline constexpr std::size_t most_examples = 8;
/// The room for each of the waiting cases, their histories, and the answers that are remembered.
inline constexpr std::size_t most_bytes_kept = std::size_t{32} << 20;
/// What takes no longer is cheap to repeat, and keeps nothing else waiting.
inline constexpr double moment_seconds = 0.05;
/// Where each try costs a process or a time limit, a search makes only one in so many.
inline constexpr std::size_t dear_stride = 4;

struct TriageSettings {
  // The budget for examining one symptom of one case. A try is one input that somebody is asked.
  std::uint64_t tries = 10'000;
  double seconds = 30;
  /// Whether generated cases are cut as text too, which can make them invalid. By default only if
  /// there is a validator to say so.
  std::optional<bool> text;
  /// Whether the panel is given damaged inputs. If not, nothing that is made from a case in a
  /// grammar leaves it.
  bool mutates = true;
  std::shared_ptr<Validator> validator;     ///< May be null.
  const RecordedSteps* recorded = nullptr;  ///< Null unless the panel's sequences are such.
  /// As in `CaseForms`.
  std::function<bool(const Case&)> has_form;
  /// The classes of inputs that a ruling or the grammar has a say on, and that the case is in, in
  /// ascending order. No case is traced to a core in a class that it is outside. May be empty.
  std::function<std::vector<std::size_t>(const Case&)> classes_of;
};

}  // namespace outvote
