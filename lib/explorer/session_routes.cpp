// The routes about the edits as a whole: how they stand, and undoing, saving or dropping them.
#include <stdexcept>

#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>

#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

void require_callback(bool is_given, std::string_view action, std::string_view member) {
  if (is_given) return;
  throw Refusal(Status::not_found, "no_route",
                "this program does not " + std::string(action) +
                    "; see ExplorerOptions::" + std::string(member));
}

void save_under(const ExplorerOptions& options, std::string_view name) try {
  require_callback(options.on_save_as != nullptr, "save under another name", "on_save_as");
  options.on_save_as(name);
} catch (const std::invalid_argument& error) {
  throw Refusal(Status::unprocessable, "bad_name", error.what());
}

}  // namespace

Response get_health(const Call& call) {
  return {.body = inspect::json_object([&call](inspect::JsonObject& json) {
            const ExplorerOptions& options = call.site.options;
            const EditLog& edits = call.site.edits;
            json.text("status", "ok");
            json.text("version", TARN_EXPLORER_VERSION);
            json.text("title", options.title);
            json.number("entities", call.ledger().size());
            json.flag("writable", options.allow_writes);
            json.flag("can_save", options.allow_writes && options.on_save);
            json.flag("can_save_as", options.allow_writes && options.on_save_as);
            json.flag("can_reload", options.allow_writes && options.on_reload);
            json.text("session", edits.session());
            json.number("revision", edits.revision());
            json.number("saved_revision", edits.saved_revision());
            json.number("unsaved_edits", edits.unsaved());
            const auto put_step = [&](std::string_view name, Direction direction) {
              const std::optional<EditLog::Step> step = edits.next(direction);
              step ? json.text(name, step->name) : json.null(name);
            };
            put_step("undo", Direction::undo);
            put_step("redo", Direction::redo);
            const std::string& obstacle = edits.why_no_undo();
            obstacle.empty() ? json.null("why_no_undo") : json.text("why_no_undo", obstacle);
          })};
}

Response undo_or_redo(const Call& call) {
  EditLog& edits = call.site.edits;
  const std::string& verb = call.target.segments[0];
  const Direction direction = verb == "undo" ? Direction::undo : Direction::redo;
  const std::optional<EditLog::Step> step = edits.next(direction);
  if (!step) {
    const std::string& obstacle = edits.why_no_undo();
    throw Refusal(Status::conflict, "no_step",
                  "there is nothing to " + verb + (obstacle.empty() ? "" : ": " + obstacle));
  }
  answer_for_ledger([&] {
    try {
      edits.take(direction);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::conflict) throw;
      throw std::runtime_error("cannot " + verb + " " + io::in_quotes(step->name) +
                               ", since the program has changed the same data; " +
                               io::cause_of(error));
    }
  });
  return {.body = inspect::json_object([&step](inspect::JsonObject& json) {
            json.text("name", step->name);
            json.number("revision", step->revision);
          })};
}

Response save_ledger(const Call& call) try {
  const ExplorerOptions& options = call.site.options;
  if (call.target.parameters.contains("as")) {
    save_under(options, call.parameter("as"));
  } else {
    require_callback(options.on_save != nullptr, "save", "on_save");
    options.on_save();
  }
  call.site.edits.mark_saved();
  return {.status = Status::no_content};
} catch (const SaveConflict& conflict) {
  throw Refusal(Status::conflict, "save_conflict", conflict.what());
}

Response reload_ledger(const Call& call) {
  const ExplorerOptions& options = call.site.options;
  require_callback(options.on_reload != nullptr, "reload", "on_reload");
  options.on_reload();
  call.site.edits = EditLog(*call.site.ledger, options.undo);
  return {.status = Status::no_content};
}

}  // namespace tarn::detail::explorer
