// What a route is given. Whatever is wrong with a request is thrown as a `Refusal`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/explorer/options.hpp>
#include <tarn/fwd.hpp>
#include <tarn/inspect/ids.hpp>
#include <tarn/inspect/json.hpp>
#include <tarn/inspect/names.hpp>

#include "edit_log.hpp"
#include "message.hpp"
#include "target.hpp"

namespace tarn::detail::explorer {

/// What lasts from one request to the next.
struct Site {
  Ledger* ledger;
  ExplorerOptions options;
  EditLog edits{*ledger, options.undo};
};

/// The part of a list that a request asks for.
struct Window {
  static constexpr std::size_t usual_limit = 100;
  static constexpr std::size_t largest_limit = 1000;

  std::size_t offset = 0;
  std::size_t limit = usual_limit;

  /// Goes to the page that has the item at `position`.
  void turn_to(std::size_t position) noexcept {
    if (limit != 0) offset = position - (position % limit);
  }

  template <class Item>
  [[nodiscard]] std::span<const Item> of(const std::vector<Item>& all) const noexcept {
    const std::span<const Item> rest = std::span(all).subspan(std::min(offset, all.size()));
    return rest.first(std::min(limit, rest.size()));
  }

  /// An answer with that part of `all`, and the size of the whole.
  template <class Item, class FillItem>
  [[nodiscard]] Response answer(const std::vector<Item>& all, const FillItem& fill) const {
    return {.body = inspect::json_object([&](inspect::JsonObject& json) {
              json.number("total", all.size());
              json.number("offset", offset);
              json.number("limit", limit);
              json.objects("items", of(all), fill);
            })};
  }
};

struct Call {
  Site& site;
  const Request& request;
  const Target& target;

  [[nodiscard]] const Ledger& ledger() const noexcept { return *site.ledger; }

  /// Empty if it is not given.
  [[nodiscard]] std::string_view parameter(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] Window window() const;

  /// It may be dead.
  [[nodiscard]] static Entity any_entity(std::string_view id);
  [[nodiscard]] Entity live_entity(std::string_view id) const;
  [[nodiscard]] inspect::NamedType type_named(std::string_view name, inspect::Among among) const;

  /// The one way to the mutable ledger. It logs the edit under `name`.
  void change(const std::string& name, FunctionRef<void(Ledger&)> edit) const;
  /// The same, for an edit that returns whether there was anything to do.
  void change_if_needed(const std::string& name, FunctionRef<bool(Ledger&)> edit) const;
};

/// What the ledger or a hook throws in `work` becomes a `Refusal`.
void answer_for_ledger(FunctionRef<void()> work);

}  // namespace tarn::detail::explorer
