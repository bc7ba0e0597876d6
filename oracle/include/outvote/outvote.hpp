#pragma once

// The whole of the C++ interface. This does what `outvote run --cases 10000` does:
//
//   const outvote::Panel panel = outvote::Panel::load("outvote.toml");
//   outvote::Results results = outvote::run_panel(panel, {.budget = {.cases = 10'000}});
//   const outvote::Report report = results.write_reports();
//   std::cout << report.summary();
//   return report.conclusion == outvote::Conclusion::passed ? 0 : 1;
//
// A failure of the oracle or of its set-up is thrown as an `outvote::Error`, whose text is a whole
// message for the user. A failure of an implementation is never thrown: it is an answer.
//
// Behind these headers, oracle/ holds what each command does. It is the only place that connects
// the transports, the vote and the reports to the core.

#include <outvote/panel.hpp>
#include <outvote/process.hpp>
#include <outvote/results.hpp>
#include <outvote/run.hpp>
#include <outvote/vote.hpp>
