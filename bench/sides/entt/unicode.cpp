#include "sides/programs/unicode.hpp"

#include <tuple>

#include "sides/entt/sharing.hpp"

namespace tarn::bench::catalog::with_entt {
namespace {

auto fields_of(const Properties& p) {
  return std::tie(p.category, p.bidi_class, p.script, p.line_break, p.width, p.combining_class,
                  p.mirrored);
}
struct Hash {
  std::size_t operator()(const Properties& p) const { return boost::hash_value(fields_of(p)); }
};
struct Equal {
  bool operator()(const Properties& a, const Properties& b) const {
    return fields_of(a) == fields_of(b);
  }
};

using Shared = boost::flyweights::flyweight<Properties, boost::flyweights::no_locking,
                                            boost::flyweights::hashed_factory<Hash, Equal>>;

struct Load {
  const std::vector<unicode::Character>& all = characters();
  entt::registry registry;
  entt::storage_for_t<CodePoint>& code_points = registry.storage<CodePoint>();
  entt::storage_for_t<Name>& names = registry.storage<Name>();
  entt::storage_for_t<Shared>& shared = registry.storage<Shared>();

  explicit Load(const Input& /*input*/) {}
  void run() {
    for (const auto& [code_point, name, properties] : all) {
      const entt::entity entity = registry.create();
      code_points.emplace(entity, code_point);
      names.emplace(entity, name);
      shared.emplace(entity, properties);
    }
  }
  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = 0;
    for (const auto& [entity, value] : shared.each()) sum += digest(code_points.get(entity), value);
    return sum;
  }
};

/// Neighbours mostly share their properties, so it asks again only when they change.
struct Find : Load {
  std::uint64_t total = 0;

  explicit Find(const Input& input) : Load(input) { Load::run(); }
  void run() {
    const Properties* last = nullptr;
    bool accepted = false;
    for (const auto& [entity, value] : shared.each()) {
      if (std::exchange(last, &value.get()) != &value.get()) accepted = is_greek_lowercase(value);
      if (accepted) total += code_points.get(entity).value;
    }
  }
  [[nodiscard]] std::uint64_t result() const { return total; }
};

const Sides catalog_sides{
    once<Load>("unicode_load", "Flyweight"),
    repeated<Find>("unicode_find", "Flyweight"),
};

}  // namespace
}  // namespace tarn::bench::catalog::with_entt
