#include "console/serve.hpp"

#include <csignal>
#include <iostream>

#include <tarn/io/text.hpp>

#include "console/numbers.hpp"
#include "print.hpp"
#include "served_file.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

struct ServeArguments {
  std::filesystem::path file;
  console::Listening listening;
  bool write = false;

  void declare(console::Syntax& syntax) {
    syntax.operand("FILE", file);
    listening.declare(syntax);
    syntax.flag("--write", write, "allow edits; FILE changes only when you press Save");
  }
};

void announce(const ServeArguments& arguments, const Common& common, const tarn::Explorer& server,
              std::size_t entities) {
  if (common.json) {
    print_json([&](inspect::JsonObject& json) {
      json.text("url", server.url());
      json.number("port", server.port());
      server.token().empty() ? json.null("token") : json.text("token", server.token());
      json.flag("writable", arguments.write);
    });
  } else {
    std::cout << "Serving " << printable(text_of(arguments.file)) << " ("
              << console::count_of(entities, "entity") << ") at " << server.url() << '\n'
              << (arguments.write ? "The file changes only when you press Save."
                                  : "It is read-only; --write allows edits.")
              << " Ctrl-C stops it.\n";
  }
  std::cout.flush();
}

/// Returns why it could not, or nothing.
std::optional<std::string> keep_unsaved_edits(ServedFile& file, const tarn::Explorer& server) {
  if (server.unsaved_edits() == 0) return std::nullopt;
  const std::string edits = console::count_of(server.unsaved_edits(), "unsaved edit");
  try {
    file.save_aside();
  } catch (const std::exception& error) {
    return "cannot keep " + edits + ": " + tarn::detail::io::cause_of(error);
  }
  print_notice("kept " + edits + " in " + text_of(file.path()));
  return std::nullopt;
}

int run_serve(const ServeArguments& arguments, const Common& common) {
  ServedFile file(arguments.file, arguments.write ? Purpose::rewrite : Purpose::look);
  std::optional<tarn::Explorer> server;
  const auto save_as = [&](std::string_view name) {
    file.save_as(name);
    server->set_title(std::string(name));
  };
  server = console::open_explorer(file.ledger(),
                                  {.allow_writes = arguments.write,
                                   .title = text_of(file.path().filename()),
                                   .on_save = [&file] { file.save(); },
                                   .on_save_as = save_as,
                                   .on_reload = [&file] { file.reload(); }},
                                  arguments.listening);

  const int signal = console::serve_until_stopped(
      *server, [&] { announce(arguments, common, *server, file.ledger().size()); });
  std::optional<std::string> problem = keep_unsaved_edits(file, *server);
  if (problem && signal == SIGINT) {
    console::serve_until_stopped(*server, [&] {
      print_notice(*problem + "; still serving, and Ctrl-C again gives them up");
    });
    problem = keep_unsaved_edits(file, *server);
  }
  if (problem) throw std::runtime_error(*problem);
  return 0;
}

const Registration<ServeArguments, run_serve> serve_command(
    "serve", "open it in the explorer, on this machine only");

}  // namespace
}  // namespace command
