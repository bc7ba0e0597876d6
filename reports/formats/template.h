#pragma once

// reports/formats turns content into the bytes of a file. All escaping is done here.
//
// Say a page has a field `headline`, a Phrase with the literal `<b>` in it. Where a template has
// `{{headline}}`, html.h writes the literal as a `code` element with `&lt;b&gt;` in it, and
// markdown.h as a code span. This header has the Fields of a page, and fills in a Mustache template
// for either. html.h writes the XML of JUnit and of badges too. json.h needs no template, and
// writes report.json straight from the scorecard.
//
// To add a page:
// 1. Put its template in reports/templates, from where the build embeds it.
// 2. Add it to MarkdownPage or HtmlPage, and at the same place to `sources` in that format's .cpp
//    file, where the embedded templates are declared.
// 3. Make its Fields in reports/pages, name its file in Layout, and write it in reports/write.cpp.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/model/files.h"
#include "reports/text/excerpt.h"
#include "reports/text/phrase.h"

namespace outvote {

/// Printable lines that are shown as they are.
struct Block {
  std::string text;
  std::vector<Stretch> marks;  ///< What differs from the value that it is set against.
};

/// The target of a link. One with neither a target nor content counts as false.
struct Link {
  std::string target;  ///< One of Layout's paths, made relative to the page.
  /// What the file holds, for a format that can carry it inside the page.
  std::optional<Bytes> content;
  bool is_page = false;  ///< The target is a page, which each format has its own copy of.
};

/// An address that a person gave. It counts as false, and so is never a link, unless it is plain
/// HTTP or HTTPS.
struct Url {
  std::string address;

  bool usable() const;
};

/// The content of a page, for a template to arrange. No value is markup: the format that fills
/// the template escapes each by its type. An empty Phrase, Block or list counts as false.
class Fields {
 public:
  using List = std::vector<Fields>;
  /// A list whose items are made as they are shown, so that a long page holds only one at a time.
  struct LazyList {
    std::size_t size = 0;
    std::function<Fields(std::size_t index)> item;
  };
  using Value = std::variant<bool, Phrase, Block, Link, Url, List, LazyList>;
  struct Entry;

  Fields& set(std::string name, Value value);
  Fields& text(std::string name, BytesView prose);

  Fields& number(std::string name, std::uint64_t number);
  /// A `list` whose items have one field, `item`.
  Fields& items(const std::string& name, const std::vector<Phrase>& phrases);
  /// Sets the list, and `has_NAME` for what a template shows once.
  Fields& list(const std::string& name, List list);

  Fields& merge(Fields other);

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

struct Fields::Entry {
  std::string name;
  Value value;
};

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
