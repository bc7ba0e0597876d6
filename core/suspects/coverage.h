#pragma once

#include <map>
#include <unordered_map>

#include "core/model/implementation.h"

namespace outvote {

/// The branches that one input took, in ascending order, as places in `Coverage::branches`.
using Taken = std::vector<std::uint32_t>;

/// Asks one instance of a member which branches inputs take. Used by one thread.
class Coverage {
 public:
  struct Function {
    std::string file;
    std::string name;
    bool is_adapters = false;  ///< It is in the file that calls the implementation.
  };

  struct Branch {
    std::uint32_t function = 0;
    std::uint32_t line = 0;
    std::uint64_t hash = 0;  ///< The same in every process.
  };

  /// Throws a LaunchError if the build does not start, or reports no branch for `probe`, which is
  /// an input that it survives. `stop` must outlive it.
  Coverage(Launcher& build, BytesView probe, const std::atomic<bool>& stop);

  /// Nothing for an input that the member gives no coverage for. Fewer if it was stopped.
  std::vector<std::optional<Taken>> take(std::span<const BytesView> inputs);

  /// As `take`, but keeps the answers, and asks no input twice. Returns false if it was stopped.
  bool ask(const std::vector<BytesView>& inputs);

  /// Null if the member gave no coverage for that input.
  const Taken* taken_by(BytesView input) const;

  const std::vector<Branch>& branches() const { return branches_; }
  const Function& function_of(std::uint32_t branch) const {
    return functions_[branches_[branch].function];
  }

  /// The lines of a file that the member has named. None if it cannot read them.
  const std::vector<std::string>& lines_of(const std::string& file);

 private:
  std::optional<Taken> read(AnswerView reply);

  std::unique_ptr<Implementation> instance_;
  const std::atomic<bool>* stop_;
  std::vector<Function> functions_;
  std::vector<Branch> branches_;
  std::unordered_map<std::uint64_t, std::uint32_t> function_by_hash_;
  std::unordered_map<std::uint64_t, std::uint32_t> branch_by_hash_;
  std::map<Bytes, std::optional<Taken>, std::less<>> taken_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace outvote
