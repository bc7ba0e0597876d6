// The layouts in which a file is an input as it stands: pairs, and names.

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/panel/case_form.h"
#include "oracle/vectors/layouts.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

/// In a sequence, the expectation is about the last step.
std::vector<TestVector> vector_of(const fs::path& file, Expectation expectation,
                                  const std::vector<PartConfig>& parts) {
  const std::string name = file.string();
  TestVector vector{name, with_parts_of(parts, Case::parse(read_file(file), name), name)};
  vector.steps.resize(vector.subject.step_count());
  vector.steps.back() = std::move(expectation);
  return {std::move(vector)};
}

class PairFinder {
 public:
  explicit PairFinder(const VectorsConfig& config)
      : input_suffix_(config.input_suffix),
        refused_suffix_(config.refused_suffix.empty() ? ".refused" : config.refused_suffix) {
    if (config.output_suffix.empty()) {
      output_suffixes_ = {".out", ".output", ".expected"};
    } else {
      output_suffixes_ = {config.output_suffix};
    }
    usual_suffix_ = output_suffixes_.front();
    // A marker of the suite's own may stand beside what is output before the refusal.
    output_suffixes_.insert(
        config.refused_suffix.empty() ? output_suffixes_.end() : output_suffixes_.begin(),
        refused_suffix_);
  }

  /// The files that hold an answer to `file`, the one that counts first. None if it is no input.
  /// Throws for a NAME.in that has neither such a file nor, as `is_named` says, a telling name.
  /// Any other ending may be that of a suite's other files too, as with toml-test's version.toml.
  FileList outputs_of(const fs::path& file, bool is_named) {
    const std::string name = file.filename();
    if (!ends_in(name, input_suffix_) || is_output(name)) return {};
    const std::size_t cut =
        input_suffix_.empty() ? file.extension().native().size() : input_suffix_.size();
    const std::string stem = name.substr(0, name.size() - cut);
    const std::set<std::string>& names = names_in(file.parent_path());
    FileList outputs;
    for (const std::string& base : {name, stem}) {
      for (const std::string& suffix : output_suffixes_) {
        for (auto other = names.lower_bound(base); other != names.end() && other->starts_with(base);
             ++other) {
          if (other->size() == base.size() + suffix.size() && ends_in(*other, suffix)) {
            outputs.push_back(file.parent_path() / *other);
          }
        }
      }
    }
    if (!outputs.empty() || is_named || !ends_in(name, ".in")) return outputs;
    throw Error(fmt::format("{} has no expected answer: there is neither {}{} nor {}{}",
                            file.string(), stem, usual_suffix_, stem, refused_suffix_));
  }

  bool is_refusal(const fs::path& output) const {
    return ends_in(output.native(), refused_suffix_);
  }

 private:
  bool is_output(const std::string& name) const {
    return std::ranges::any_of(output_suffixes_, [&](const std::string& suffix) {
      return ends_in(name, suffix) && !ends_in(input_suffix_, suffix);
    });
  }

  const std::set<std::string>& names_in(const fs::path& folder) {
    const auto [entry, is_new] = names_.try_emplace(folder);
    std::error_code ignored;
    if (!is_new) return entry->second;
    for (const fs::path& file : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
      entry->second.insert(file.filename());
    }
    return entry->second;
  }

  std::string input_suffix_;
  std::string refused_suffix_;
  std::string usual_suffix_;
  std::vector<std::string> output_suffixes_;
  std::map<fs::path, std::set<std::string>> names_;  ///< By folder.
};

bool matches(const std::vector<std::string>& patterns, const fs::path& file) {
  return std::ranges::any_of(patterns, [&](std::string pattern) {
    const bool with_folder = pattern.find('/') != std::string::npos;
    std::string name = with_folder ? fs::absolute(file) : file.filename();
    // The ending may be in any case.
    if (const std::string ending = fs::path(pattern).extension(); ends_in(name, ending)) {
      name.replace(name.size() - ending.size(), ending.size(), ending);
    }
    return fnmatch((with_folder ? pattern.insert(0, "*/") : pattern).c_str(), name.c_str(), 0) == 0;
  });
}

std::optional<Expectation> expectation_by_name(const fs::path& file, const VectorsConfig& config) {
  if (!ends_in(file.native(), config.input_suffix)) return std::nullopt;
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
  return obvious || config.layouts == std::vector<std::string>{"names"} ? patterns
                                                                        : VectorsConfig{};
}

}  // namespace

void read_pair_vectors(VectorSet& set, const VectorsConfig& config) {
  PairFinder finder(config);
  const auto parts = std::make_shared<const std::vector<PartConfig>>(config.parts);
  std::set<fs::path> used;
  for (const fs::path& file : set.passed_over) {
    const FileList outputs = finder.outputs_of(file, expectation_by_name(file, config).has_value());
    if (outputs.empty()) continue;
    const Status status = finder.is_refusal(outputs[0]) ? Status::error : Status::ok;
    set.vectors->add([file, status, output = outputs[0], parts] {
      return vector_of(file, Expectation::one_of({Answer{status, read_file(output)}}), *parts);
    });
    used.insert(file);
    used.insert(outputs.begin(), outputs.end());
  }
  std::erase_if(set.passed_over, [&](const fs::path& file) { return used.contains(file); });
}

void read_named_vectors(VectorSet& set, const VectorsConfig& config) {
  const bool given = !config.accept.empty() || !config.refuse.empty() || !config.either.empty();
  const VectorsConfig patterns = given ? config : default_patterns(set.passed_over, config);
  const auto parts = std::make_shared<const std::vector<PartConfig>>(config.parts);
  std::erase_if(set.passed_over, [&](const fs::path& file) {
    const std::optional<Expectation> expectation = expectation_by_name(file, patterns);
    return expectation && set.vectors->add([file, expected = *expectation, parts] {
      return vector_of(file, expected, *parts);
    });
  });
}

}  // namespace outvote
