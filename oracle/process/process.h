#pragma once

#include <atomic>
#include <cstddef>
#include <outvote/process.hpp>
#include <string_view>

namespace outvote {

// What all of the oracle shares, since a process has one of each: its messages and its signals.

/// Tells the user one thing, on standard error or through their handler. It may hold foreign text.
void warn(std::string_view message);

/// True once the user has asked to stop. Only `set_up_process` lets them.
const std::atomic<bool>& interrupted();

/// Throws an Error if the user has asked to stop.
void stop_if_interrupted();

/// The cores that this process may use, which under a scheduler are fewer than the machine has.
std::size_t usable_cores();

}  // namespace outvote
