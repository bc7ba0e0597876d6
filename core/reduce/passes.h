#pragma once

#include "core/reduce/problem.h"

namespace outvote {

/// Up to this size, each character of a text is tried by itself.
inline constexpr std::size_t largest_to_simplify = 96;

// Passes over nodes, in node_passes.cpp.

/// A whole branch gives way to its plainest sample, or to nothing.
Edits plainest_branch(const InputTree& tree, std::size_t branch);

/// Nothing resets a process between cases, so a sequence begins with a step such as `call reset`.
/// Without that step it would read what earlier cases left behind, so a first `call` stays.
void delete_steps(Problem& problem);

/// Each part of a typed branch as the whole of it, the smallest first.
Edits innermost_parts(const InputTree& tree, std::size_t branch);

/// The smallest part of a typed case that passes `test` by itself takes the place of the whole.
void go_innermost(Problem& problem, const CaseTest& test);

/// Runs of a list's items go, with their separators: `[1,2,3]` gives `[3]` and `[1,2]`.
Edits item_deletions(const InputTree& tree, std::size_t branch);

/// A node gives way to one within it: `f(g(1))` gives `g(1)`.
Edits hoists(const InputTree& tree, std::size_t branch);

/// A node gives way to a plainer text of its slot: `(2 * 3)` gives `0`. Only the `most` plainest
/// are tried.
Edits stand_ins(const InputTree& tree, std::size_t branch, std::size_t most);

/// A node gives way to a simpler rule, and equal operands to a plainer pair.
Edits rewrites(const InputTree& tree, std::size_t branch);

/// Those of the five passes above.
Edits node_edits(const InputTree& tree, std::size_t branch);

/// Cuts that work only in two branches at once: `$.a[0]` on `{"a":[1]}` gives `$[0]` on `[1]`.
Edits joint_cuts(const InputTree& tree, std::size_t branch);

// Passes over tokens and bytes, in text_passes.cpp. They leave typed branches alone.

/// Deletes runs of bytes and of tokens, from half of them down to one.
void delete_runs(Problem& problem);

/// Cuts long repeats of a few bytes short, all at once and then each. They are slow to parse.
Edits shorter_repeats(const InputTree& tree, std::size_t branch);

/// For a short text: any one run deleted, replaced by `0`, kept alone, or stripped of its ends.
Edits double_cuts(const InputTree& tree, std::size_t branch);

/// A word that stands in several places, as a key and the query for it do, gets a plainer name in
/// all of them.
Edits renamings(const InputTree& tree, std::size_t branch);

/// Lowers numbers, and moves each character to the plainest of a class that passes, so that inputs
/// with one cause meet in one form.
void simplify_characters(Problem& problem);

/// Not for reducing: each node, token and character deleted, and replaced by another. Each edit is
/// one splice.
Edits small_changes(const InputTree& tree, std::size_t branch);

/// Each other sign in the place of the byte at `at`. None if that is no sign.
Edits other_signs(const InputTree& tree, std::size_t branch, std::size_t at);

/// The edit that puts `name` wherever `word` stands as a word, in any branch of free text.
Edit renaming(const InputTree& tree, BytesView word, BytesView name);

}  // namespace outvote
