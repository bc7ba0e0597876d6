// The layouts in which a file is an input as it stands: pairs, and names.

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/vectors/layouts.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view refusal_suffix = ".refused";

/// In a sequence, the expectation is about the last step.
TestVector vector_of(const fs::path& file, Expectation expectation) {
  TestVector vector{file.string(), Case::parse(read_file(file), file.string())};
  vector.steps.resize(vector.subject.step_count());
  vector.steps.back() = std::move(expectation);
  return vector;
}

class PairFinder {
 public:
  explicit PairFinder(const VectorsConfig& config) : input_suffix_(config.input_suffix) {
    if (config.output_suffix.empty()) {
      output_suffixes_ = {".out", ".output", ".expected"};
    } else {
      output_suffixes_ = {config.output_suffix};
    }
    output_suffixes_.emplace_back(refusal_suffix);
  }

  /// The file that holds the answer to `file`. Nothing if `file` is no input.
  /// Throws if it must be one, and has neither that file nor, as `is_named` says, a telling name.
  std::optional<fs::path> output_of(const fs::path& file, bool is_named) const {
    const std::string& name = file.native();
    if (!name.ends_with(input_suffix_) || is_output(name)) return std::nullopt;
    const std::size_t cut =
        input_suffix_.empty() ? file.extension().native().size() : input_suffix_.size();
    const std::string stem = name.substr(0, name.size() - cut);
    for (const std::string& base : {name, stem}) {
      for (const std::string& suffix : output_suffixes_) {
        if (std::error_code ignored; fs::exists(base + suffix, ignored)) return base + suffix;
      }
    }
    if (is_named || (input_suffix_.empty() && !name.ends_with(".in"))) return std::nullopt;
    throw Error(fmt::format("{} has no expected answer: there is neither {}{} nor {}{}", name, stem,
                            output_suffixes_.front(), stem, refusal_suffix));
  }

 private:
  bool is_output(const std::string& name) const {
    return std::any_of(output_suffixes_.begin(), output_suffixes_.end(),
                       [&](const std::string& suffix) {
                         return name.ends_with(suffix) && !input_suffix_.ends_with(suffix);
                       });
  }

  std::string input_suffix_;
  std::vector<std::string> output_suffixes_;
};

bool matches(const std::vector<std::string>& patterns, const fs::path& file) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    const bool with_folder = pattern.find('/') != std::string::npos;
    if (!with_folder) return fnmatch(pattern.c_str(), file.filename().c_str(), 0) == 0;
    return fnmatch(("*/" + pattern).c_str(), fs::absolute(file).c_str(), 0) == 0;
  });
}

std::optional<Expectation> expectation_by_name(const fs::path& file, const VectorsConfig& config) {
  if (matches(config.either, file)) return Expectation{Expectation::Kind::either};
  if (matches(config.refuse, file)) return Expectation::refusal();
  if (matches(config.accept, file)) return Expectation{Expectation::Kind::any_value};
  return std::nullopt;
}

/// JSONTestSuite's patterns. A stray file of such a name among other vectors is not enough.
VectorsConfig default_patterns(const FileList& files, const VectorsConfig& config) {
  VectorsConfig patterns{.accept = {"y_*"}, .refuse = {"n_*"}, .either = {"i_*"}};
  const std::size_t named = std::count_if(files.begin(), files.end(), [&](const fs::path& file) {
    return expectation_by_name(file, patterns).has_value();
  });
  const bool obvious = 2 * named > files.size() && !config.expected;
  return obvious || config.layout == "names" ? patterns : VectorsConfig{};
}

}  // namespace

std::vector<TestVector> read_pair_vectors(FileList& files, const VectorsConfig& config) {
  const PairFinder finder(config);
  std::vector<TestVector> vectors;
  std::set<fs::path> used;
  for (const fs::path& file : files) {
    const std::optional<fs::path> output =
        finder.output_of(file, expectation_by_name(file, config).has_value());
    if (!output) continue;
    const Status status = output->native().ends_with(refusal_suffix) ? Status::error : Status::ok;
    vectors.push_back(vector_of(file, Expectation::one_of({Answer{status, read_file(*output)}})));
    used.insert({file, *output});
  }
  std::erase_if(files, [&](const fs::path& file) { return used.contains(file); });
  return vectors;
}

std::vector<TestVector> read_named_vectors(FileList& files, const VectorsConfig& config) {
  const bool given = !config.accept.empty() || !config.refuse.empty() || !config.either.empty();
  const VectorsConfig patterns = given ? config : default_patterns(files, config);
  std::vector<TestVector> vectors;
  FileList others;
  for (fs::path& file : files) {
    if (std::optional<Expectation> expectation = expectation_by_name(file, patterns)) {
      vectors.push_back(vector_of(file, std::move(*expectation)));
    } else {
      others.push_back(std::move(file));
    }
  }
  files = std::move(others);
  return vectors;
}

}  // namespace outvote
