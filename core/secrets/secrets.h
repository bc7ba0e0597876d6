#pragma once

// core/secrets keeps credentials out of all that outvote stores or prints.
//
// Say the environment has API_TOKEN, and a server's error text repeats its value. The vote compares
// the text as it came, but the store and the reports get "[secret API_TOKEN]" in place of the
// value.
// - guess.h tells which variables and headers hold a credential.
// - masker.h finds a secret in a text, whole or in pieces, and replaces it.
// - This header holds the one set of secrets that the process knows.
// - answers.h masks whole answers, examples and votes.

#include <string>
#include <string_view>

#include "core/model/bytes.h"

// The values that must reach no store, report or message. There is one set for the whole process,
// as there is one environment: any implementation may inherit a variable and echo it. It starts
// with the inherited variables that look like secrets. All of this is safe from several threads.
//
// Answers are compared as they came, and masked only on their way out. The signature keeps the vote
// as it was cast, and whatever meets a stored answer later is compared with it revealed.

namespace outvote {

/// `name` stands for it in masks. White space at its end is no part of it.
void keep_secret(std::string_view name, std::string_view value);

/// Keeps whatever `guess_secret` finds in a variable or a header.
void keep_if_secret(std::string_view name, std::string_view value);

/// Replaces each secret by "[secret NAME]", and each long piece of one by "[secret NAME:FROM-TO]",
/// since an echo may have been cut or escaped. What `input` holds too is left: inputs are stored as
/// they are, so a mask would hide nothing.
Bytes hide_secrets(BytesView text, BytesView input = {});

/// `text` as it was before it was masked, as far as this process knows the secrets. The result is
/// only for comparing: a mask can turn JSON into something else.
Bytes reveal_secrets(BytesView text);

/// Whether `text` has been masked, and so is not what an implementation would answer.
bool holds_mask(BytesView text);

/// Whether `text` holds the mask of a secret that this process does not know.
bool holds_unknown_mask(BytesView text);

}  // namespace outvote
