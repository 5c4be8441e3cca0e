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

#include "message.hpp"
#include "target.hpp"

namespace tarn::detail::explorer {

/// What lasts from one request to the next.
struct Site {
  Ledger* ledger;
  ExplorerOptions options;
  std::size_t unsaved_edits = 0;
};

/// The part of a list that a request asks for.
struct Window {
  static constexpr std::size_t usual_limit = 100;
  static constexpr std::size_t largest_limit = 1000;

  std::size_t offset = 0;
  std::size_t limit = usual_limit;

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

  [[nodiscard]] Entity live_entity(std::string_view id) const;
  [[nodiscard]] inspect::NamedType component(std::string_view name) const;

  /// The one way to the mutable ledger. It counts the edit, and answers for what its hooks throw.
  void change(FunctionRef<void(Ledger&)> edit) const;
};

}  // namespace tarn::detail::explorer
