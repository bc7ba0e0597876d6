#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "oracle/panel/vectors_config.h"
#include "oracle/vectors/vector_suite.h"

// Reading test vectors as others publish them. A folder with `a.in`, `a.out` and `n_comma.json`
// gives two vectors: the reader of pairs takes the first two files, and the reader of names takes
// the third for an input that must be refused. picker.h finds the input and the answer inside a
// JSON entry, checker.h holds answers against a vector, and advice.h says which keys to set if no
// layout fits.

namespace outvote {

using FileList = std::vector<std::filesystem::path>;

struct VectorSet {
  std::shared_ptr<VectorSuite> vectors = std::make_shared<VectorSuite>();
  FileList passed_over;      ///< The files that no layout recognised.
  std::size_t disabled = 0;  ///< Tests that are marked to be left out.
};

/// Reads the vectors at `config.paths` in `config.layouts`, or else in whichever layouts fit.
VectorSet load_vectors(const VectorsConfig& config);

// One reader for each layout. It takes the files that it recognises out of `set.passed_over`, adds
// their vectors, and throws an Error that names the file if one is malformed.
void read_jam_vectors(VectorSet& set, const VectorsConfig& config);
void read_step_vectors(VectorSet& set, const VectorsConfig& config);
void read_pair_vectors(VectorSet& set, const VectorsConfig& config);
void read_named_vectors(VectorSet& set, const VectorsConfig& config);
void read_json_vectors(VectorSet& set, const VectorsConfig& config);

/// In any letter case.
bool ends_in(std::string_view name, std::string_view ending);

/// The content of a file that `read_step_vectors` reads back.
std::string write_step_vector(const TestVector& vector);

}  // namespace outvote
