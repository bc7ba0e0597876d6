#pragma once

#include <string>

#include "oracle/panel/panel_config.h"

namespace outvote {

/// Another build of one implementation, as `--swap NAME=BUILD` gives it.
struct Swap {
  std::string name;
  std::string build;
  std::string flag = "--swap";  ///< The one that gave it, for errors.

  /// Throws an Error if `text` is not of that form.
  static Swap parse(const std::string& text);
};

/// `panel` with that build in the place of the implementation's own. BUILD is a panel file that
/// has an implementation of the same name; or a library, a URL or a command, as the transport
/// needs. A command of one word replaces only the program. Throws an Error for an unknown name,
/// and a LaunchError if the other panel cannot be read.
PanelConfig with_swap(PanelConfig panel, const Swap& swap);

}  // namespace outvote
