#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/inputs/omissions.h"
#include "core/model/case.h"
#include "core/model/generator.h"

namespace outvote {

/// What a generator needs to keep clear of what a swarm leaves out.
struct Redrawing {
  const Omissions& omissions;
  Random& random;
  Bytes& choices;  ///< Those that it reads.
};

/// Reads a generator's decisions from bytes. Any bytes will do, and past their end it reads zeros.
/// Smaller bytes never give a larger answer and zeros give 0, so put the simplest option first.
///
/// Borrows the bytes and the list of spans. For one thread.
class Choices {
 public:
  /// If `spans` is not null, `open` and `close` append to it.
  explicit Choices(BytesView bytes, std::vector<ChoiceSpan>* spans = nullptr)
      : bytes_(bytes), spans_(spans) {}

  std::uint8_t byte() {
    const std::size_t at = position_++;
    return at < bytes_.size() ? static_cast<std::uint8_t>(bytes_[at]) : 0;
  }

  /// A number in [0, most], from as few bytes as can reach every one: none if `most` is 0.
  std::uint64_t up_to(std::uint64_t most) {
    __extension__ using Wide = unsigned __int128;
    std::uint64_t raw = 0;
    unsigned bits = 0;
    for (std::uint64_t rest = most; rest != 0; rest >>= 8U) {
      raw = (raw << 8U) | byte();
      bits += 8;
    }
    return static_cast<std::uint64_t>((Wide{raw} * (Wide{most} + 1)) >> bits);
  }

  /// A number in [0, count). `count` must not be 0.
  std::size_t below(std::size_t count) { return up_to(count - 1); }

  /// True about `times` in `of`, from one byte. False for a zero, even if `times` equals `of`.
  bool chance(unsigned times, unsigned of) {
    const unsigned value = byte();
    return value != 0 && (255 - value) * of < times * 256;
  }

  /// What `draw` gives, which reads choices. If `redrawing` is not null and that `is_unwanted`,
  /// those choices are replaced by random ones and read again.
  template <typename Draw, typename Test>
  auto kept(const Redrawing* redrawing, Draw draw, Test is_unwanted) {
    const std::size_t start = position_;
    for (int left = redrawing != nullptr ? Omissions::most_redraws : 0;; --left) {
      const auto drawn = draw();
      if (left == 0 || start >= used() || !is_unwanted(drawn)) return drawn;
      for (std::size_t at = start; at < used(); ++at) {
        redrawing->choices[at] = static_cast<char>(redrawing->random.next());
      }
      position_ = start;
    }
  }

  /// How many of the given bytes were read. The rest can be cut off without changing the case.
  std::size_t used() const { return std::min(position_, bytes_.size()); }
  bool exhausted() const { return position_ >= bytes_.size(); }

  /// Starts a span here, and returns what `close` takes. Spans lie within the given bytes, so one
  /// that read nothing, or only past their end, is left out.
  std::size_t open(std::uint32_t label) {
    if (spans_ == nullptr) {
      return 0;
    }
    const auto here = static_cast<std::uint32_t>(used());
    spans_->push_back({.begin = here, .end = here, .label = label});
    return spans_->size() - 1;
  }

  /// Spans are closed innermost first.
  void close(std::size_t span) {
    if (spans_ == nullptr) {
      return;
    }
    (*spans_)[span].end = static_cast<std::uint32_t>(used());
    if ((*spans_)[span].begin == used()) {
      spans_->resize(span);
    }
  }

 private:
  BytesView bytes_;
  std::vector<ChoiceSpan>* spans_;
  std::size_t position_ = 0;
};

/// What a Generator can be as well, if it can keep clear of some of its rules. Safe to use from
/// several threads.
class Swarmer {
 public:
  virtual ~Swarmer() = default;

  /// As `generate`, but a choice that picks what is left out is replaced by another. So `generate`
  /// makes the same case from the choices that this leaves, and triage needs to know of no swarm.
  virtual void generate_without(const Omissions& omissions, Random& random, Case& subject) = 0;
};

}  // namespace outvote
