// Lets three standard ways of reading a decimal integer vote, all inside this process.

#include <charconv>
#include <iostream>
#include <outvote/outvote.hpp>
#include <sstream>
#include <string>

namespace {

outvote::Answer result(bool accepted, int number) {
  if (!accepted) return {outvote::Status::error, "not a number"};
  return {outvote::Status::ok, std::to_string(number)};
}

outvote::Answer with_from_chars(std::string_view text) {
  int number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return result(error == std::errc() && stop == end, number);
}

outvote::Answer with_stoi(std::string_view text) {
  try {
    std::size_t used = 0;
    const int number = std::stoi(std::string(text), &used);
    return result(used == text.size(), number);
  } catch (const std::logic_error&) {
    return result(false, 0);
  }
}

outvote::Answer with_stream(std::string_view text) {
  std::istringstream stream{std::string(text)};
  int number = 0;
  const bool accepted = stream >> number && stream.eof();
  return result(accepted, number);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const outvote::Panel panel = outvote::PanelBuilder("numbers")
                                     .add("from_chars", with_from_chars)
                                     .add("stoi", with_stoi)
                                     .add("stream", with_stream)
                                     .add_seed("42")
                                     .add_seed("-7")
                                     .build();

    outvote::Voter voter(panel);
    const outvote::VoteResult plus_one = voter.vote(outvote::Case::of("+1"));
    for (const std::size_t member : plus_one.vote.verdict.outliers) {
      std::cout << voter.members()[member].name << " is outvoted on +1\n";
    }

    outvote::Results results = outvote::run_panel(
        panel, {.out = argc > 1 ? argv[1] : "numbers-out", .budget = {.cases = 5000}, .seed = 1});
    const outvote::Report report = results.write_reports();
    std::cout << report.summary();
    return report.conclusion == outvote::Conclusion::passed ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
