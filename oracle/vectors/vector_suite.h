#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "oracle/vectors/vector.h"

namespace outvote {

/// Test vectors, in order. A gigabyte of them does not stay in memory: past the first few
/// megabytes, a vector is read from its file again when it is needed. Once all are added, threads
/// may share it. Whatever reads may throw an Error that names a malformed file.
class VectorSuite {
 public:
  /// Gives the vectors of one file or folder.
  using Reader = std::function<std::vector<TestVector>()>;
  /// One step of a vector, which counts as a vector on the steps up to it.
  struct Step {
    std::shared_ptr<const TestVector> vector;
    std::size_t index = 0;
  };

  /// Reads them now. Returns whether there are any.
  bool add(Reader read);
  /// For a reader that gives exactly one vector, which starts with a `call`. It is not read until a
  /// vector or a sequence is asked for.
  void add_session(Reader read);

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::shared_ptr<const TestVector> at(std::size_t index) const;

  /// Reads what has not been read, so that a malformed file is refused before any work begins.
  void check_all() const;

  /// The first vector with a say on the last step of `subject`. Its `vector` is null if none has.
  Step find(const Case& subject) const;

 private:
  using Vectors = std::shared_ptr<const std::vector<TestVector>>;
  struct Source {
    Reader read;
    std::size_t first = 0;  ///< The index of its first vector.
    std::size_t count = 0;
    bool is_indexed = false;
    Vectors kept;
  };

  Vectors vectors_of(Source& source) const;

  std::size_t size_ = 0;
  mutable std::recursive_mutex mutex_;
  mutable std::vector<Source> sources_;
  mutable std::size_t unread_ = 0;
  mutable std::size_t bytes_kept_ = 0;
  /// Those read last, with the index of the first of them.
  mutable std::pair<std::size_t, Vectors> latest_;
  /// The index of a vector and of its step.
  mutable std::map<std::uint64_t, std::pair<std::size_t, std::size_t>> by_input_;
};

}  // namespace outvote
