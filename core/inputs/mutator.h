#pragma once

#include <vector>

#include "core/inputs/config.h"
#include "core/inputs/omissions.h"
#include "core/inputs/random.h"
#include "core/model/case.h"

namespace outvote {

/// Changes inputs at random, knowing nothing of their format. Safe to share between threads.
class Mutator {
 public:
  Mutator(std::vector<Bytes> dictionary, std::size_t max_size, TextForm form = TextForm::bytes)
      : dictionary_(std::move(dictionary)), max_size_(max_size), form_(form) {}

  /// Makes a few edits, which may splice in parts of `donor`. The result fits `max_size` and
  /// has the form; if no edit gives that, the bytes stay as they are.
  void mutate(Bytes& bytes, BytesView donor, Random& random, const Omissions& omissions = {}) const;

  /// Makes `out` a mutant of `parent`. In a sequence it is the steps that change, so the mutant
  /// is a sequence too. Reuses the buffers of `out`.
  void mutate(const Case& parent, const Case& donor, Random& random, Case& out,
              const Omissions& omissions = {}) const;

 private:
  void edit(Bytes& bytes, BytesView donor, Random& random, const Omissions& omissions) const;
  void mutate_steps(std::vector<Step>& steps, const Case& donor, Random& random,
                    const Omissions& omissions) const;

  std::vector<Bytes> dictionary_;
  std::size_t max_size_;
  TextForm form_;
};

}  // namespace outvote
