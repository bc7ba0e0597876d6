#include "oracle/inputs/corpus.h"

#include <fmt/core.h>

#include <set>

#include "core/inputs/dictionary.h"
#include "core/inputs/limits.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/case_form.h"
#include "oracle/process/process.h"
#include "oracle/vectors/layouts.h"

namespace outvote {

std::vector<Case> read_corpus(const InputsConfig& inputs) {
  std::vector<std::string> names;
  std::uintmax_t total = 0;
  for (const std::filesystem::path& path : inputs.corpus) {
    for (std::string& name : inputs_at(path)) {
      std::error_code no_size;
      const std::uintmax_t size = std::filesystem::file_size(name, no_size);
      if (!no_size) total += size;
      if (total > largest_corpus) {
        throw Error(fmt::format("`corpus` may hold at most {} GiB, and passes that at {}",
                                largest_corpus >> 30, name));
      }
      names.push_back(std::move(name));
    }
  }
  std::vector<Case> corpus;
  corpus.reserve(names.size());
  for (const std::string& name : names) corpus.push_back(read_case(name, inputs));
  return corpus;
}

std::vector<Case> read_whole_corpus(const PanelConfig& panel) {
  std::vector<Case> corpus = read_corpus(panel.inputs);
  for (const Bytes& seed : panel.seeds) {
    corpus.push_back(with_parts_of(panel.inputs.parts, Case::of(seed), "a seed"));
  }
  if (!panel.vectors.is_corpus) return corpus;
  std::set<std::uint64_t> seen;
  const std::shared_ptr<const VectorSuite> vectors = load_vectors(panel.vectors).vectors;
  for (std::size_t index = 0; index < vectors->size(); ++index) {
    Case subject = vectors->at(index)->subject;
    if (has_form(subject, panel.inputs) && seen.insert(hash_bytes(subject.input)).second) {
      corpus.push_back(std::move(subject));
    }
  }
  if (seen.empty()) throw Error("[vectors] has corpus = true, but its paths hold no vector");
  return corpus;
}

std::vector<Bytes> read_dictionary(const InputsConfig& inputs) {
  if (inputs.dictionary.empty()) return {};
  return parse_dictionary(read_text_file(inputs.dictionary), inputs.dictionary.string(), warn);
}

}  // namespace outvote
