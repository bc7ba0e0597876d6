#pragma once

namespace outvote {

/// Counts itself in a number for as long as it lives.
template <typename Number>
class Counted {
 public:
  explicit Counted(Number& count, bool counts = true) : count_(count), step_(counts ? 1 : 0) {
    count_ += step_;
  }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { count_ -= step_; }

 private:
  Number& count_;
  unsigned step_;
};

}  // namespace outvote
