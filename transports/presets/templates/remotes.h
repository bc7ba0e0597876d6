#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace outvote::templates {

/// The schemas that the JSON Schema Test Suite expects to be served, from its folder `remotes`.
/// Nothing is served: they are sent along with a case, as its registry.
class Remotes {
 public:
  static constexpr std::string_view base = "http://localhost:1234/";

  Remotes() = default;
  /// Leaves out those for another dialect. Throws an Error that gives the cause alone.
  Remotes(const std::filesystem::path& folder, std::string_view dialect);

  bool empty() const { return schemas_.empty(); }
  /// A JSON object of those whose file names `schema` holds, and of those that they name in turn.
  std::string registry_for(std::string_view schema) const;

 private:
  struct Remote {
    std::string uri;
    std::string file_name;
    std::string text;
  };

  std::vector<Remote> schemas_;
};

}  // namespace outvote::templates
