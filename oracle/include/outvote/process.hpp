#pragma once

#include <functional>
#include <string_view>

namespace outvote {

// What the library does to the whole process. Call these, if at all, before any other function.

/// Makes SIGINT, SIGTERM and SIGHUP end the work at hand in good order: a run saves what it has,
/// and other calls throw an Error. A second signal, a second later, ends the process at once.
/// It also ignores SIGPIPE and SIGXFSZ, and allows as many open files as the system does.
void set_up_process();

/// Sends remarks such as "running 3 implementations with seed 1" to `handler`, in place of standard
/// error. It gets printable text, with secrets masked, and may be called from any thread.
void set_message_handler(std::function<void(std::string_view)> handler);

}  // namespace outvote
