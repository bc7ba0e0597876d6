#pragma once

#include <string>
#include <vector>

#include "oracle/panel/panel_config.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

// A panel's rulings file. Each function throws an Error of the form "FILE:LINE: cause" if the file
// is malformed, and then leaves it as it is. A missing file holds no rulings.

/// One entry of the file.
struct RulingEntry {
  FiledRuling ruling;
  std::size_t line = 0;  ///< Of its heading, from 1.
};

std::vector<RulingEntry> load_ruling_entries(const PanelConfig& panel);

/// Of several with one scope, only the last. Each has an id in `finding`. One that names an
/// implementation which the whole panel lacks is an Error.
std::vector<FiledRuling> load_rulings(const PanelConfig& panel);

/// Adds `ruling`, in the place of any with the same scope; returns whether there was one. The other
/// entries and every comment stay as they were written.
bool save_ruling(const PanelConfig& panel, const FiledRuling& ruling);

/// Returns whether there was a ruling with the scope of `like`. Every comment stays.
bool remove_ruling(const PanelConfig& panel, const Ruling& like);

/// The word for it in the file.
std::string_view ruling_word(Ruling::Kind kind);

}  // namespace outvote
