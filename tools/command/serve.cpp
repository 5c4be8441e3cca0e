#include "console/serve.hpp"

#include <iostream>

#include "console/numbers.hpp"
#include "files.hpp"
#include "print.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

struct ServeArguments {
  std::string file;
  std::optional<std::uint16_t> port;
  bool write = false;

  void declare(console::Syntax& syntax) {
    syntax.operand("FILE", file);
    syntax.port(port, "by default 8276, or any free port if that is taken");
    syntax.flag("--write", write, "allow edits; FILE changes only when you press Save");
  }
};

void announce(const ServeArguments& arguments, const Common& common, const tarn::Explorer& server,
              std::size_t entities) {
  if (common.json) {
    print_json([&](inspect::JsonObject& json) {
      json.text("url", server.url());
      json.number("port", server.port());
      json.flag("writable", arguments.write);
    });
  } else {
    std::cout << "Serving " << printable(arguments.file) << " ("
              << console::count_of(entities, "entity") << ") at " << server.url() << '\n'
              << (arguments.write ? "Edits are kept only when you press Save."
                                  : "It is read-only; --write allows edits.")
              << " Ctrl-C stops it.\n";
  }
  std::cout.flush();
}

int run_serve(const ServeArguments& arguments, const Common& common) {
  const std::filesystem::path file = arguments.file;
  tarn::Ledger ledger = read_save(file, arguments.write ? Purpose::rewrite : Purpose::look);
  tarn::ExplorerOptions options{.allow_writes = arguments.write, .title = file.filename().string()};
  if (arguments.write) {
    if (!std::filesystem::is_regular_file(file)) {
      throw std::runtime_error("cannot save edits to " + file.string() +
                               ": it is not a plain file");
    }
    options.on_save = [&ledger, &file, format = format_of(file)] {
      write_save(ledger, file, {.format = format});
    };
  }

  tarn::Explorer server = console::open_explorer(ledger, std::move(options), arguments.port);
  console::serve_until_stopped(server, [&] { announce(arguments, common, server, ledger.size()); });
  if (server.unsaved_edits() != 0) {
    print_notice("stopped without saving " + console::count_of(server.unsaved_edits(), "edit"));
  }
  return 0;
}

const Registration<ServeArguments, run_serve> serve_command(
    "serve", "open it in the explorer, on this machine only");

}  // namespace
}  // namespace command
