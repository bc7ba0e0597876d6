#pragma once

#include <cstdint>
#include <vector>

#include "core/model/answer.h"

namespace outvote {

/// A process died, and none of the cases it had been sent killed a fresh one. No answer shows it,
/// so that no case is blamed by guess; it points at flakiness or at state left by earlier cases.
struct UnexplainedDeath {
  std::size_t first_case = 0;  ///< The suspects are the batch's cases in [first_case, end_case).
  std::size_t end_case = 0;
  Answer failure;

  /// What came of running the suspects again.
  enum class Sequel : std::uint8_t {
    answered,
    gone,       ///< It could not be started or reached any more.
    cut_short,  ///< The batch ended first.
  };
  Sequel sequel = Sequel::answered;
  double core_share = 1;  ///< After a timeout: what a busy process got of a core at that time.
};

/// A case reached some code. It may be left out if an earlier case of the batch reached it too.
struct Feature {
  std::uint32_t case_index;  ///< In the batch.
  std::uint32_t id;          ///< The same in every process of one implementation.
};

/// One implementation's answers to a batch: one per step, in order. All text lies in one buffer
/// that `clear` keeps, so a list that is used again allocates nothing.
class AnswerList {
 public:
  /// Past this many bytes, an implementation should end the batch at the next case.
  static constexpr std::size_t full_size = std::size_t{8} << 20;

  void add(Status status, BytesView value) { add(AnswerView{status, value}); }
  void add(AnswerView answer) {
    entries_.push_back({text_.size(), static_cast<std::uint32_t>(answer.value.size()),
                        static_cast<std::uint32_t>(answer.log.size()), answer.status,
                        answer.stage});
    text_.append(answer.value);
    if (!answer.log.empty()) text_.append(answer.log);
  }

  /// Valid until the list changes.
  AnswerView operator[](std::size_t index) const {
    const Entry& entry = entries_[index];
    const char* value = text_.data() + entry.offset;
    return {entry.status,
            {value, entry.value_size},
            {value + entry.value_size, entry.log_size},
            entry.stage};
  }

  Status status(std::size_t index) const { return entries_[index].status; }
  void set_status(std::size_t index, Status status) { entries_[index].status = status; }

  /// There must be an answer, and it must have no log yet.
  void set_last_log(std::string_view log) {
    if (entries_.back().log_size > 0) return;  // It brought its own.
    entries_.back().log_size = static_cast<std::uint32_t>(log.size());
    text_.append(log);
  }

  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  bool full() const { return text_.size() >= full_size; }

  /// Drops all answers but the first `count`.
  void truncate(std::size_t count) {
    if (count >= entries_.size()) return;
    text_.resize(entries_[count].offset);
    entries_.resize(count);
  }

  void clear() {
    truncate(0);
    deaths.clear();
    features.clear();
  }

  std::vector<UnexplainedDeath> deaths;
  std::vector<Feature> features;  ///< In the order of their cases.

 private:
  struct Entry {
    std::size_t offset;
    std::uint32_t value_size;
    std::uint32_t log_size;
    Status status;
    Stage stage;
  };

  std::vector<Entry> entries_;
  Bytes text_;
};

}  // namespace outvote
