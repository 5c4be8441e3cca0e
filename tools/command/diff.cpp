#include <array>
#include <iostream>
#include <sstream>

#include <tarn/changes/patch.hpp>
#include <tarn/io/text.hpp>

#include "files.hpp"
#include "print.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

struct DiffArguments {
  std::filesystem::path first;
  std::filesystem::path second;

  void declare(console::Syntax& syntax) {
    syntax.operand("A", first);
    syntax.operand("B", second);
  }
};

void put_change(inspect::JsonObject& item, const tarn::Patch::Change& change) {
  constexpr std::array actions{"added", "changed", "removed"};
  constexpr std::array subjects{"entity", "value", "pool", "link", "enabling", "resource"};
  item.text("action", actions.at(static_cast<std::size_t>(change.action)));
  item.text("subject", subjects.at(static_cast<std::size_t>(change.subject)));
  if (change.entity) item.entity("entity", change.entity);
  if (change.target) item.entity("target", change.target);
  if (!change.type.empty()) item.text("type", change.type);
  if (change.before != nullptr) item.value("before", *change.description, change.before);
  if (change.after != nullptr) item.value("after", *change.description, change.after);
  if (const auto fields = change.fields(); !fields.empty()) {
    tarn::detail::io::Output& out = item.member("fields");
    const char* separator = "[";
    for (const auto& field : fields) {
      out.put(std::exchange(separator, ", "));
      tarn::detail::io::put_string(out, field.path);
    }
    out.put(']');
  }
  if (!change.note.empty()) item.text("note", change.note);
}

int run_diff(const DiffArguments& arguments, const Common& common) {
  const tarn::Patch patch = tarn::diff(read_save(arguments.first), read_save(arguments.second));
  const std::vector<tarn::Patch::Change> changes = patch.changes();
  if (common.json) {
    print_json([&](inspect::JsonObject& json) {
      json.number("total", changes.size());
      json.objects("items", changes, put_change);
    });
  } else {
    for (const tarn::Patch::Change& change : changes)
      std::cout << printable((std::ostringstream() << change).view()) << '\n';
  }
  return patch.empty() ? 0 : 1;
}

const Registration<DiffArguments, run_diff> diff_command("diff", "what differs between two saves",
                                                         2);

}  // namespace
}  // namespace command
