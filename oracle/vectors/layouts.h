#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oracle/panel/review_config.h"
#include "oracle/vectors/vector.h"

namespace outvote {

using FileList = std::vector<std::filesystem::path>;

// One reader for each layout. It removes from `files` those that it recognises, and throws an
// Error that names the file if one of these is malformed.

std::vector<TestVector> read_jam_vectors(FileList& files, const VectorsConfig& config);
std::vector<TestVector> read_step_vectors(FileList& files, const VectorsConfig& config);
std::vector<TestVector> read_pair_vectors(FileList& files, const VectorsConfig& config);
std::vector<TestVector> read_named_vectors(FileList& files, const VectorsConfig& config);
std::vector<TestVector> read_json_vectors(FileList& files, const VectorsConfig& config);

/// The content of a file that `read_step_vectors` reads back.
std::string write_step_vector(const TestVector& vector);

/// "jam-fuzz, steps, pairs, names or json".
std::string layout_names();

struct VectorSet {
  std::vector<TestVector> vectors;
  FileList passed_over;  ///< The files that no layout recognised.
};

/// Reads the vectors at `config.paths` in `config.layout`, or else in whichever layouts fit.
VectorSet load_vectors(const VectorsConfig& config);

}  // namespace outvote
