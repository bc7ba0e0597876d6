#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/model/files.h"
#include "reports/formats/fields.h"

namespace outvote {

/// How one format writes each kind of value. These functions are the only way by which text gets
/// into a page, so they alone must escape it.
struct Format {
  std::string (*phrase)(const Phrase&);
  std::string (*block)(const Block&);
  std::string (*link)(const Link&);  ///< Empty if the format cannot follow it.
  /// What a line that holds only `{{>NAME}}` is replaced by.
  std::map<std::string_view, std::string_view> partials;
};

/// Fills in a Mustache template, which must be an embedded file. Safe to call from several threads.
/// `format` and `fields` must outlive what it returns.
Producer filled(std::string_view source, const Format& format, const Fields& fields);

}  // namespace outvote
