// The hash of a type is a sum with a term for each value, pool or link, so no order of rows shows.
#include <array>
#include <cstring>

#include <tarn/changes/handle_map.hpp>
#include <tarn/changes/hash.hpp>
#include <tarn/reflect/descriptions.hpp>
#include <tarn/storage/pool_table.hpp>

#include "state_view.hpp"

namespace tarn {
namespace detail::changes {
namespace {

/// For solid values side by side. `fixed` is their size, or 0 for any.
template <std::size_t fixed>
std::uint64_t sum_of_rows(std::span<const Entity> entities, const std::byte* values,
                          std::size_t any_size) noexcept {
  const std::size_t size = fixed != 0 ? fixed : any_size;
  std::uint64_t sum = 0;
  for (const Entity entity : entities) {
    Digest digest(entity);
    std::uint64_t word = 0;
    for (std::size_t left = size / sizeof word; left != 0; --left, values += sizeof word) {
      std::memcpy(&word, values, sizeof word);
      digest.add_word(word);
    }
    if (const std::size_t rest = size % sizeof word; rest != 0) {
      word = 0;
      std::memcpy(&word, values, rest);
      digest.add_word(word);
      values += rest;
    }
    sum += digest.result();
  }
  return sum;
}

class Hashing {
 public:
  Hashing(StateRef state, const HandleMap* handles, const Scope& scope)
      : focus_(scope),
        state_(state, focus_),
        handles_(handles),
        has_all_(handles == nullptr && focus_.has_all_entities()) {
    focus_.check_names({state});
  }

  [[nodiscard]] TypeHashes by_type() const {
    TypeHashes hashes;
    const auto add = [&hashes](std::string name, std::uint64_t sum) {
      if (sum != 0) hashes[std::move(name)] += sum;
    };
    add("tarn::Entity", of_entities());
    for (const TypeView& view : state_.types) {
      const PatchType& type = *view.type;
      type.check_can_hash();
      if (handles_ != nullptr) type.check_can_rename();
      const Recipe& recipe = type.recipe;
      // No two compilers spell a C++ name alike.
      const bool is_unnamed = type.described == nullptr && recipe.name == recipe.key->name;
      add(is_unnamed ? label_of(recipe.name) : recipe.name, of_type(view));
    }
    return hashes;
  }

 private:
  /// What the other side calls a live entity in focus. Null for any other handle.
  [[nodiscard]] Entity name_of(Entity entity) const noexcept {
    if (!state_.entities->alive(entity)) return {};
    if (handles_ != nullptr) entity = handles_->remote(entity);
    return entity && focus_.takes(entity) ? entity : Entity{};
  }
  [[nodiscard]] Entity name_at(std::uint32_t index) const noexcept {
    return has_all_ ? state_.entities->at(index) : name_of(state_.entities->at(index));
  }
  [[nodiscard]] std::uint64_t with_value(Digest digest, const TypeView& view,
                                         std::size_t place) const {
    view.type->digest(digest, view.value(place), [this](Entity one) { return name_of(one); });
    return digest.result();
  }

  [[nodiscard]] std::uint64_t of_entities() const {
    const EntityTable& entities = *state_.entities;
    std::uint64_t sum = 0;
    if (has_all_ && entities.size() == entities.extent()) {
      std::array<Entity, batch> handles;
      for (std::size_t first = 0; first < entities.size(); first += batch) {
        const auto count = static_cast<std::uint32_t>(std::min(batch, entities.size() - first));
        entities.at_each(IdSpan::counting(static_cast<std::uint32_t>(first), count),
                         handles.data());
        sum += sum_of_rows<0>({handles.data(), count}, nullptr, 0);
      }
      return sum;
    }
    for (std::uint32_t index = 0; index < entities.extent(); ++index) {
      const Entity name = entities.occupied(index) ? name_at(index) : Entity{};
      if (name) sum += Digest(name).result();
    }
    return sum;
  }

  [[nodiscard]] std::uint64_t of_type(const TypeView& view) const {
    const PatchType& type = *view.type;
    if (type.role == PatchType::Role::resource) return with_value(Digest(Entity{}), view, 0);
    if (type.role == PatchType::Role::relation) return of_links(view);
    std::uint64_t sum = type.pooled ? of_pools(view) : of_values(view);
    for (const std::uint32_t index : view.hidden->rows()) {
      Digest digest(Entity{});
      digest.add(name_at(index));
      digest.add(std::bit_cast<std::uint64_t>(hiding_of(*view.hidden, index)));
      if (name_at(index)) sum += digest.result();
    }
    return sum;
  }

  [[nodiscard]] std::uint64_t of_values(const TypeView& view) const {
    const PatchType& type = *view.type;
    const SparseIntSet& rows = *view.holders.indices;
    std::uint64_t sum = 0;
    if (!has_all_ || !type.is_bytes || type.holds_entities() ||
        (view.holders.value_array == nullptr && type.size != 0)) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (const Entity name = name_at(rows.id_at(row)))
          sum += with_value(Digest(name), view, row);
      }
      return sum;
    }
    constexpr std::array by_words{sum_of_rows<0>, sum_of_rows<4>, sum_of_rows<8>, sum_of_rows<12>,
                                  sum_of_rows<16>};
    const auto sum_of = by_words[type.size % 4 == 0 && type.size <= 16 ? type.size / 4 : 0];
    std::array<Entity, batch> handles;
    for (std::size_t row = 0; row < rows.size();) {
      const IdSpan ids = rows.stretch(row, batch);
      state_.entities->at_each(ids, handles.data());
      sum += sum_of({handles.data(), ids.size}, static_cast<const std::byte*>(view.value(row)),
                    type.size);
      row += ids.size;
    }
    return sum;
  }

  [[nodiscard]] std::uint64_t of_pools(const TypeView& view) const {
    const PoolTable& table = *view.holders.pools;
    std::vector<std::uint64_t> members(table.extent());
    for (std::size_t row = 0; row < table.indices().size(); ++row) {
      const Entity name = name_at(table.indices().id_at(row));
      if (name) members[table.pool_of()[row]] += Digest(name).result();
    }
    std::uint64_t sum = 0;
    for (std::uint32_t pool = 0; pool < table.extent(); ++pool) {
      if (members[pool] == 0 && !table.pinned(pool)) continue;
      Digest digest(members[pool]);
      digest.add(std::uint64_t{table.pinned(pool)});
      sum += with_value(digest, view, pool);
    }
    return sum;
  }

  /// A link counts at each end, with the one before it there.
  [[nodiscard]] std::uint64_t of_links(const TypeView& view) const {
    const LinkTable& links = *view.holders.links;
    std::uint64_t sum = 0;
    for (const End end : {End::source, End::target}) {
      for (const std::uint32_t owner : end == End::source ? links.sources() : links.targets()) {
        const Entity name = name_at(owner);
        Entity previous;
        links.for_each(end, owner, [&](std::uint32_t link) {
          const Entity other = name_at(links.opposite(end, link));
          if (!name || !other) return;
          Digest digest(name);
          digest.add(std::uint64_t{end == End::target});
          digest.add(other);
          digest.add(std::exchange(previous, other));
          sum += end == End::source ? with_value(digest, view, link) : digest.result();
        });
      }
    }
    return sum;
  }

  static constexpr std::size_t batch = 512;

  Focus focus_;
  StateView state_;
  const HandleMap* handles_;
  bool has_all_;
};

std::uint64_t combined(const TypeHashes& hashes) noexcept {
  Digest digest;
  for (const auto& [name, hash] : hashes) {
    digest.add(name);
    digest.add(hash);
  }
  return digest.result();
}

}  // namespace
}  // namespace detail::changes

TypeHashes hash_by_type(StateRef state, const Scope& scope) {
  return detail::changes::Hashing(state, nullptr, scope).by_type();
}

TypeHashes hash_by_type(StateRef state, const HandleMap& handles, const Scope& scope) {
  return detail::changes::Hashing(state, &handles, scope).by_type();
}

std::uint64_t hash(StateRef state, const Scope& scope) {
  return detail::changes::combined(hash_by_type(state, scope));
}

std::uint64_t hash(StateRef state, const HandleMap& handles, const Scope& scope) {
  return detail::changes::combined(hash_by_type(state, handles, scope));
}

}  // namespace tarn
