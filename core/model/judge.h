#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/answer.h"
#include "core/model/signature.h"
#include "core/model/verdict.h"

namespace outvote {

/// One place where two answers differ, as the comparison sees them. All of it is foreign text.
struct Difference {
  enum class Kind : std::uint8_t {
    status,  ///< The statuses differ, or the classes of two errors. `where` is empty.
    field,   ///< `where` is a JSON Pointer, empty for the whole value.
    line,    ///< `where` is a line number, from 1.
    byte,    ///< `where` is the offset of the first byte that differs; the values start there.
    entry,   ///< `where` names an entry of a listing (listing.h), and is shown whole.
  };

  Kind kind = Kind::status;
  std::string where;
  std::optional<Bytes> expected;  ///< Nothing if that side lacks the field, line or byte.
  std::optional<Bytes> actual;

  bool operator==(const Difference&) const = default;
};

/// Compares answers and votes. Every function is pure, and safe to call from several threads.
class Judge {
 public:
  virtual ~Judge() = default;

  /// `answers` holds one answer per member; one that was not asked is `absent`. Allocates nothing
  /// when the answers are alike byte for byte and `out` has been used before.
  virtual void sign(std::span<const AnswerView> answers, Signature& out) const = 0;

  /// Whether some of `answers` are marked as unordered, but too few for their marks to count.
  /// `same` and `differences` see only two answers, and take any mark at its word. So whoever has
  /// the answers of the whole panel takes such marks off.
  virtual bool overrules_marks(std::span<const AnswerView> answers) const = 0;

  virtual Verdict decide(const Signature& signature) const = 0;

  /// An equivalence relation among answers that are not partial. Answers that cast no vote are the
  /// same if their statuses are, and for failures their stages.
  virtual bool same(AnswerView a, AnswerView b) const = 0;

  /// Whether some of the answer cannot be compared, so that being the same proves nothing of that
  /// part: the implementation abstained on it, or it is past a limit of ours.
  virtual bool partial(AnswerView /*answer*/) const { return false; }

  /// Empty exactly if they are the same. At most a few dozen, each cut to a readable length.
  virtual std::vector<Difference> differences(AnswerView expected, AnswerView actual) const = 0;

  /// A like judge, for whom the order of the arrays at these JSON Pointers is free too.
  virtual std::unique_ptr<Judge> in_any_order(const std::vector<std::string>& paths) const = 0;
};

}  // namespace outvote
