#include "transports/presets/templates/remotes.h"

#include "core/json/document.h"
#include "core/json/edit.h"
#include "core/json/escape.h"
#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote::templates {

Remotes::Remotes(const std::filesystem::path& folder, std::string_view dialect) {
  if (dialect.ends_with('#')) dialect.remove_suffix(1);
  for (const std::filesystem::path& file : list_files(folder)) {
    json::Document document;
    if (file.extension() != ".json") continue;
    if (!document.parse(read_text_file(file))) throw Error(file.string() + " is not JSON");
    const std::optional<json::Value> named = document.root().find("/$schema");
    if (named && !named->string().starts_with(dialect)) continue;
    schemas_.push_back({std::string(base) + file.lexically_relative(folder).generic_string(),
                        file.filename(), json::write(document.root())});
  }
  if (empty()) throw Error(folder.string() + " holds no schema of this dialect");
}

std::string Remotes::registry_for(std::string_view schema) const {
  std::string members;
  std::string naming(schema);
  std::vector<bool> taken(schemas_.size());
  for (std::size_t before = 0; before < naming.size();) {
    before = naming.size();
    for (std::size_t index = 0; index < schemas_.size(); ++index) {
      const Remote& remote = schemas_[index];
      if (taken[index] || naming.find(remote.file_name) == std::string::npos) continue;
      taken[index] = true;
      naming += remote.text;
      json::add_member(members, json::escape(remote.uri), remote.text);
    }
  }
  return "{" + members + "}";
}

}  // namespace outvote::templates
