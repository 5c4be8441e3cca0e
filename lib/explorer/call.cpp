#include "call.hpp"

#include <limits>
#include <new>

#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>

namespace tarn::detail::explorer {
namespace {

[[noreturn]] void refuse_parameter(std::string_view name, const std::string& wanted,
                                   std::string_view found) {
  throw Refusal(Status::bad_request, "bad_url",
                std::string(name) + " must be " + wanted + ", but is " + io::in_quotes(found));
}

}  // namespace

std::string_view Call::parameter(std::string_view name) const {
  const auto found = target.parameters.find(name);
  return found != target.parameters.end() ? std::string_view(found->second) : "";
}

bool Call::flag(std::string_view name) const {
  if (!target.parameters.contains(name)) return false;
  const std::string_view text = parameter(name);
  if (text == "false" || text == "0") return false;
  if (text == "true" || text == "1" || text.empty()) return true;
  refuse_parameter(name, "true or false", text);
}

Window Call::window() const {
  const auto read = [this](std::string_view name, std::size_t most, std::size_t& value) {
    if (!target.parameters.contains(name)) return;
    const auto number = inspect::parse_number<std::size_t>(parameter(name));
    if (!number || *number > most) {
      refuse_parameter(name, "a number from 0 to " + std::to_string(most), parameter(name));
    }
    value = *number;
  };
  Window window;
  read("offset", std::numeric_limits<std::uint32_t>::max(), window.offset);
  read("limit", Window::largest_limit, window.limit);
  return window;
}

Entity Call::any_entity(std::string_view id) {
  if (const std::optional<Entity> entity = inspect::parse_entity(id)) return *entity;
  throw Refusal(Status::bad_request, "bad_id",
                io::in_quotes(id) + " is not an entity: give its index and generation, as in 7v0");
}

Entity Call::live_entity(std::string_view id) const {
  const Entity entity = any_entity(id);
  if (ledger().alive(entity)) return entity;
  throw Refusal(Status::not_found, "dead_entity", "entity " + std::string(id) + " is not alive");
}

inspect::NamedType Call::type_named(std::string_view name, inspect::Among among) const try {
  return inspect::TypeNames(ledger()).find(name, among);
} catch (const Error& error) {
  throw Refusal(Status::not_found, "unknown_type", io::cause_of(error));
}

void Call::change(const std::string& name, FunctionRef<void(Ledger&)> edit) const {
  change_if_needed(name, [edit](Ledger& ledger) {
    edit(ledger);
    return true;
  });
}

void Call::change_if_needed(const std::string& name, FunctionRef<bool(Ledger&)> edit) const {
  answer_for_ledger([&] { site.edits.make(name, [&] { return edit(*site.ledger); }); });
}

void answer_for_ledger(FunctionRef<void()> work) try { work(); } catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception& error) {
  throw Refusal(Status::conflict, "refused", io::cause_of(error));
}

}  // namespace tarn::detail::explorer
