#include "console/serve.hpp"

#include <iostream>

#include "commands.hpp"
#include "console/numbers.hpp"
#include "files.hpp"
#include "print.hpp"

namespace command {
namespace {

void announce(const Arguments& arguments, const tarn::Explorer& server, std::size_t entities) {
  if (arguments.json) {
    print_json([&](inspect::JsonObject& json) {
      json.text("url", server.url());
      json.number("port", server.port());
      json.flag("writable", arguments.write);
    });
  } else {
    std::cout << "Serving " << printable(arguments.operands[0]) << " ("
              << console::count_of(entities, "entity") << ") at " << server.url() << '\n'
              << (arguments.write ? "Edits are kept only when you press Save."
                                  : "It is read-only; --write allows edits.")
              << " Ctrl-C stops it.\n";
  }
  std::cout.flush();
}

}  // namespace

void run_serve(const Arguments& arguments) {
  const std::filesystem::path file = arguments.operands[0];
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
  console::serve_until_stopped(server, [&] { announce(arguments, server, ledger.size()); });
  if (server.unsaved_edits() != 0) {
    print_notice("stopped without saving " + console::count_of(server.unsaved_edits(), "edit"));
  }
}

}  // namespace command
