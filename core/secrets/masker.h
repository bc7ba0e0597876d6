#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// Finds secrets and their pieces in text, as they are and in hex, URL escapes or Base64, and
/// replaces them by masks. Different pieces get different masks, so answers that differed still
/// differ.
class Masker {
 public:
  /// `shortest_piece` is at least 8. An empty value is passed over. A value that is known already
  /// keeps its first name, and a second value of one name is called NAME#2.
  void add(std::string_view name, std::string_view value, std::size_t shortest_piece);

  /// Leaves what `input` holds too, and the masks that are there already.
  Bytes hide(BytesView text, BytesView input) const;

  /// Undoes `hide`. It leaves the masks of secrets that it does not know.
  Bytes reveal(BytesView text) const;

  bool holds_unknown_mask(BytesView text) const;

 private:
  /// One spelling of a secret.
  struct Form {
    std::string name;
    Bytes value;
    std::size_t shortest_piece;
  };

  struct Place {
    std::size_t form = 0;
    std::size_t offset = 0;
  };

  struct Match {
    Place place;
    std::size_t size = 0;
  };

  static constexpr int filter_bits = 16;

  std::string label_for(std::string_view name, std::string_view value) const;
  void add_form(Form form);
  Match longest_match(BytesView text) const;
  std::string mask_of(const Match& match) const;
  bool knows(std::string_view name) const;

  std::vector<Form> forms_;
  std::vector<std::size_t> short_forms_;                  ///< Those with no piece to index.
  std::unordered_multimap<std::uint64_t, Place> pieces_;  ///< By the hash of their first 8 bytes.
  std::bitset<std::size_t{1} << filter_bits> filter_;     ///< Spares nearly all look-ups.
};

}  // namespace outvote
