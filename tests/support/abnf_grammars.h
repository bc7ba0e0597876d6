#pragma once

#include <gtest/gtest.h>

#include <set>

#include "core/inputs/abnf/abnf.h"
#include "core/inputs/random.h"
#include "tests/support/scratch_folder.h"

namespace outvote::abnf_grammars {

using Names = std::vector<std::string>;
using Texts = std::set<Bytes>;

inline std::shared_ptr<Generator> load(std::string_view text, GrammarConfig config = {}) {
  const ScratchFolder folder;
  config.file = folder.write("g.abnf", text);
  return load_abnf(config);
}

inline Case make(Generator& generator, Bytes choices) {
  Case made{.generator = 0, .choices = std::move(choices)};
  EXPECT_TRUE(generator.generate({&made, 1}, nullptr));
  return made;
}

inline Bytes random_bytes(Random& random, std::size_t size) {
  Bytes bytes(size, '\0');
  for (char& each : bytes) each = static_cast<char>(random.next());
  return bytes;
}

}  // namespace outvote::abnf_grammars
