#include "core/secrets/secrets.h"

#include <unistd.h>

#include <mutex>
#include <shared_mutex>

#include "core/secrets/guess.h"
#include "core/secrets/masker.h"

namespace outvote {
namespace {

constexpr std::size_t shortest_piece = 8;
/// A guess may be a whole document, such as a PEM file, whose boilerplate is no secret.
constexpr std::size_t shortest_guessed_piece = 12;

struct KnownSecrets {
  std::shared_mutex mutex;
  Masker masker;

  KnownSecrets() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      const std::size_t equals = text.find('=');
      if (equals != text.npos) guess(text.substr(0, equals), text.substr(equals + 1));
    }
  }

  void guess(std::string_view name, std::string_view value) {
    masker.add(name, guess_secret(name, value), shortest_guessed_piece);
  }
};

KnownSecrets& known() {
  static KnownSecrets secrets;
  return secrets;
}

}  // namespace

void keep_secret(std::string_view name, std::string_view value) {
  const std::unique_lock lock(known().mutex);
  known().masker.add(name, value, shortest_piece);
}

void keep_if_secret(std::string_view name, std::string_view value) {
  const std::unique_lock lock(known().mutex);
  known().guess(name, value);
}

Bytes hide_secrets(BytesView text, BytesView input) {
  const std::shared_lock lock(known().mutex);
  return known().masker.hide(text, input);
}

Bytes reveal_secrets(BytesView text) {
  const std::shared_lock lock(known().mutex);
  return known().masker.reveal(text);
}

bool holds_mask(BytesView text) {
  static const Masker knows_none;
  return knows_none.holds_unknown_mask(text);
}

bool holds_unknown_mask(BytesView text) {
  const std::shared_lock lock(known().mutex);
  return known().masker.holds_unknown_mask(text);
}

}  // namespace outvote
