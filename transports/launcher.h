#pragma once

#include <memory>

#include "core/model/implementation.h"
#include "transports/config.h"

// The transports start an implementation, send it cases and turn whatever it does into answers.
// This is their entrance: `make_launcher` picks the transport that a TransportConfig asks for.
//
//   TransportConfig config{.name = "rev", .kind = CommandConfig{{"rev"}}, .folder = "/tmp"};
//   const auto launcher = make_launcher(config);
//   const auto instance = launcher->launch(nullptr);
//   const Case subject = Case::of("abc\n");
//   AnswerList answers;
//   instance->answer({&subject, 1}, {}, answers);  // answers[0] is `ok`, with the value "cba\n".
//
// A crash or a hang of the implementation is an answer too. A fault of the set-up, such as a
// missing program, is a LaunchError or an `absent` answer, and so never counts against the
// implementation.
//
// In the source, each kind of TransportConfig has a folder: pipe/, ffi/, command/, socket/ and
// http/. Read pipe/pipe.h first, then session/session.h, then batch_progress.h for how a crash
// finds its case.

namespace outvote {

/// Starts nothing yet: a missing program shows when `launch` is called.
std::unique_ptr<Launcher> make_launcher(TransportConfig config);

}  // namespace outvote
