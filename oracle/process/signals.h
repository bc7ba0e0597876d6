#pragma once

#include <atomic>

namespace outvote {

/// Turns SIGINT, SIGTERM and SIGHUP into the flag below, makes a closed pipe or a file size limit
/// an error rather than death, and allows as many open files as the system does.
void set_up_process();

/// True once the user has asked to stop. Asking again, a second later, ends the process at once.
const std::atomic<bool>& interrupted();

/// Throws an Error if the user has asked to stop.
void stop_if_interrupted();

/// The cores that this process may use, which under a scheduler are fewer than the machine has.
std::size_t usable_cores();

}  // namespace outvote
