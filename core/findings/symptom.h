#pragma once

#include <string>
#include <vector>

#include "core/model/example.h"
#include "core/model/judge.h"

namespace outvote {

/// Two members whose answers are held against each other. Either may be the one at fault.
struct Pair {
  std::size_t member = 0;
  std::size_t witness = 0;

  MemberList both() const { return {std::min(member, witness), std::max(member, witness)}; }
  auto operator<=>(const Pair&) const = default;
};

/// Whether both took part and did not answer alike. Two that failed do not count as apart.
bool separates(const Signature& signature, Pair pair);

/// Whether `core` separates the pair, and neither fails there but not in `met`, or the reverse.
bool parts_alike(const Signature& core, const Signature& met, Pair pair);

/// The words by which one crash is told from another: its reason and its message, less numbers and
/// whatever is quoted or comes from `input`. Empty for any other answer.
std::vector<std::string> crash_site(AnswerView answer, BytesView input);

/// Whether a site holds a line of source code.
bool names_a_line(const std::vector<std::string>& site);

/// Whether two sites, each with the input that it was met on, are one.
bool same_site(const std::vector<std::string>& a, BytesView input_a,
               const std::vector<std::string>& b, BytesView input_b);

/// How one answer differs from another, without the values.
class Symptom {
 public:
  Symptom() = default;
  Symptom(const Judge& judge, BytesView input, AnswerView own, AnswerView other);
  Symptom(const Judge& judge, const Example& example, Pair pair);

  /// Whether `later`, which a changed input gave, is still this one. It may have fewer fields.
  bool persists_in(const Symptom& later) const;
  /// Whether any crash or hang is the same in both. Answers may differ as they like.
  bool fails_like(const Symptom& other) const;
  bool has(Status status) const { return own_.status == status || other_.status == status; }

 private:
  struct Side {
    Side() = default;
    Side(AnswerView answer, BytesView input);

    Status status = Status::absent;
    Stage stage = Stage::run;
    std::vector<std::string> site;
    Bytes input;  ///< Kept only with a crash.
  };

  static bool alike(const Side& a, const Side& b);

  Side own_;
  Side other_;
  std::vector<std::string> fields_;
};

}  // namespace outvote
