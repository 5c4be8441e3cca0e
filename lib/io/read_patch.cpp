// It checks what it takes to build a `PatchData` safely. `apply` checks whether that makes sense.
#include <algorithm>
#include <istream>
#include <limits>
#include <tuple>

#include <tarn/io/patches.hpp>
#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>

#include "bytes.hpp"
#include "catalog.hpp"
#include "files.hpp"
#include "patch_format.hpp"
#include "unpacker.hpp"

namespace tarn {
namespace detail::io {
namespace {

constexpr std::string_view patch_name = "<patch>";

std::shared_ptr<const Declaration> declaration_named(const World& world, std::string_view name) {
  const auto all = world.types.declarations();
  const auto found = std::ranges::find(all, name, &Declaration::name);
  return found != all.end() ? *found : nullptr;
}

/// It need not have been used yet, and is not registered now.
std::shared_ptr<const changes::PatchType> patch_type_of(const World& world, const KnownType& known,
                                                        bool pooled) {
  std::shared_ptr<const Declaration> declared = declaration_named(world, known.name);
  if (known.role == TypeRole::resource) {
    World scratch{Memory{}};
    StagedValues blank(*known.type, 1);
    declared->set_resource(*declared, scratch.resources, blank.append());
    return std::make_shared<changes::PatchType>(*ResourceAccess::slots_of(scratch.resources)[0],
                                                declared);
  }
  Recipe recipe;
  if (known.column != nullptr) {
    recipe = known.column->recipe;
  } else if (known.builtin != nullptr) {
    World scratch{Memory{}};
    recipe = known.builtin->column(scratch).recipe;
  } else {
    const bool is_relation = known.role == TypeRole::relation;
    recipe = {.key = is_relation ? declared->relation_key : declared->key,
              .name = known.name,
              .make = is_relation ? declared->make_relation : declared->make_component,
              .description = declared->description,
              .is_relation = is_relation};
  }
  const ValueOps* native = nullptr;
  if (recipe.key != nullptr) {
    native =
        known.column != nullptr ? &ops_of(*known.column) : &ops_of(*recipe.make(recipe, Memory{}));
  }
  if (recipe.key == nullptr || known.builtin != nullptr) declared = nullptr;
  return std::make_shared<changes::PatchType>(std::move(recipe), native, pooled, declared);
}

class PatchReader {
 public:
  PatchReader(const World& world, Reading& reading, std::string_view body)
      : world_(world), reading_(reading), in_(reading, body, where_) {}

  Patch run() {
    if (in_.bytes_left() == 0) return {};
    patch_->modules.keep_all(world_.modules);
    patch_->is_whole = in_.take_flag();
    take_entities(patch_->destroyed);
    take_entities(patch_->created);
    if (!patch_->created.empty()) {
      const std::size_t slots = std::size_t{patch_->created.back().index()} + 1;
      if (slots > reading_.limits().entities)
        raise_limit(place_, "the index of an entity", "entities", reading_.limits().entities);
      reading_.claim(in_, slots - std::min<std::size_t>(slots, world_.entities.extent()), 5);
    }
    while (in_.bytes_left() != 0) take_type();
    return Patch(patch_);
  }

 private:
  using Group = changes::Group;

  [[noreturn]] void refuse(std::string_view cause) const { raise_bad_file(place_, cause); }

  template <class Number>
  Number take_fixed() {
    return read_as<Number>(in_.take(sizeof(Number)).data());
  }
  std::uint32_t take_number(std::uint64_t end = std::uint64_t{1} << 32U) {
    const std::uint64_t number = in_.take_number();
    if (number >= end) refuse("a number is out of range");
    return static_cast<std::uint32_t>(number);
  }
  /// Of things that take a byte or more.
  std::size_t take_size(std::size_t bytes_each) {
    const std::size_t count = take_number(in_.bytes_left());
    reading_.claim(in_, count, bytes_each);
    return count;
  }
  Entity take_handle() {
    const std::uint32_t index = take_number();
    return index != 0 ? Entity(index - 1, take_number(EntityTable::generation_limit)) : Entity{};
  }

  void take_entities(auto& entities) {
    Entity last(0);
    for (std::size_t left = take_size(4 * sizeof(Entity)); left != 0; --left) {
      const std::uint64_t step = in_.take_number();
      if (step / 2 >= Entity::null_index - last.index()) refuse("an index is out of range");
      last = Entity(last.index() + static_cast<std::uint32_t>(step / 2),
                    step % 2 != 0 ? take_number(EntityTable::generation_limit) : last.generation());
      entities.push_back(last);
    }
  }

  const KnownType& find_known(TypeRole role, std::string_view name) {
    auto& known = known_[static_cast<std::size_t>(role)];
    if (known.empty()) known = known_types(world_, role);
    const auto found = std::ranges::find(known, name, &KnownType::name);
    if (found == known.end() || (found->builtin != nullptr && found->builtin->name != name))
      refuse(unknown_type);
    if (const std::string why = why_not_whole(*found->type); !why.empty()) refuse(why);
    if (take_fixed<std::uint32_t>() != fingerprint_of(*found->type))
      refuse("the writer describes that type in another way than this ledger");
    return *found;
  }

  void take_type() {
    const auto section = static_cast<PatchSection>(take_number(4));
    const std::string_view name = in_.take(in_.take_count());
    TypeRole role = TypeRole::component;
    if (section == PatchSection::relation) role = TypeRole::relation;
    if (section == PatchSection::resource) role = TypeRole::resource;
    place_ =
        std::string(patch_name) + ": the " + std::string(to_string(role)) + " " + in_quotes(name);
    const auto type =
        patch_type_of(world_, find_known(role, name), section == PatchSection::pooled);
    type->check_can_diff();
    type->check_can_hash();
    const auto key = [](const changes::PatchType& one) {
      return std::tie(one.role, one.recipe.name);
    };
    if (!patch_->types.empty() && !(key(*patch_->types.back().type) < key(*type)))
      refuse("it comes twice, or out of order");

    changes_ = &patch_->types.emplace_back(changes::TypeChanges{type});
    if (type->pooled) take_pools();
    take_group(changes_->removed, true, false);
    take_group(changes_->changed, true, true);
    take_group(changes_->added, false, true);
    const std::size_t held = changes_->removed.size() + changes_->changed.size();
    if (role == TypeRole::component) take_enabling();
    if (changes_->empty() || (role == TypeRole::resource && held + changes_->added.size() != 1))
      refuse("it does not change once");
    take_marks((type->pooled ? changes_->pools.size() : held) + changes_->enabling.size());
  }

  std::shared_ptr<const changes::ValueList> take_values(std::size_t count) {
    if (count == 0) return nullptr;
    const Type& type = *changes_->type->described;
    Conversion& conversion = conversions_.of(type, &type);
    in_.expect(conversion, count);
    reading_.claim(in_, count, 2 * type.size());  // the list, and the copy in the ledger
    StagedValues staged(type, count);
    in_.unpack_all(conversion, staged, count);
    const auto values = std::make_shared<changes::ValueList>(changes_->type, count);
    for (std::size_t at = 0; at < count; ++at) values->append_moved(staged[at]);
    return values;
  }

  void take_pools() {
    std::uint32_t old_values = 0;
    std::uint32_t new_values = 0;
    for (std::size_t left = take_size(2 * sizeof(changes::PoolChange)); left != 0; --left) {
      changes::PoolChange& pool = changes_->pools.emplace_back();
      auto& [before, after, edited] = pool;
      const unsigned flags = take_number(std::uint64_t{2} * pool_keeps_member);
      before.state = static_cast<PoolState>(flags % 4);
      after.state = static_cast<PoolState>(flags / 4 % 4);
      edited = (flags & pool_edited) != 0;
      const bool stays = before.exists() && after.exists();
      if (flags >= pool_edited ? !stays : flags == 0) refuse("a pool has no such change");
      if (before.exists()) before.member = take_handle();
      if (after.exists())
        after.member = (flags & pool_keeps_member) != 0 ? before.member : take_handle();
      if (!before.member) {
        const std::uint32_t index = take_number();
        (before.exists() ? before : after).id = PoolId(index, take_number());
      }
      if (sends_old_value(pool)) before.value = old_values++;
      if (sends_new_value(pool)) after.value = new_values++;
    }
    changes_->pool_values_before = take_values(old_values);
    changes_->pool_values_after = take_values(new_values);
  }

  std::uint32_t take_pool(changes::PoolSide changes::PoolChange::* side) {
    const std::uint32_t place = take_number(changes_->pools.size());
    if (!(changes_->pools[place].*side).exists())
      refuse("an entity is in a pool that is not there");
    return place;
  }

  void take_group(Group& group, bool was, bool is) {
    const changes::PatchType& type = *changes_->type;
    type.role == changes::PatchType::Role::resource ? group.entities.resize(take_number(2))
                                                    : take_entities(group.entities);
    for (std::size_t left = group.size(); left != 0; --left) {
      if (type.pooled && was) group.before.pools.push_back(take_pool(&changes::PoolChange::before));
      if (type.pooled && is) group.after.pools.push_back(take_pool(&changes::PoolChange::after));
      if (type.role != changes::PatchType::Role::relation) continue;
      group.targets.push_back(take_handle());
      if (!is) continue;
      for (std::uint32_t& later : group.after.places.emplace_back().later)
        later = take_number() - 1U;
    }
    if (is && !type.pooled) group.after.values = take_values(group.size());
  }

  void take_enabling() {
    std::vector<Entity> entities;
    take_entities(entities);
    for (const Entity entity : entities) {
      const auto kind = static_cast<PatchHiding>(take_number(3));
      changes::Hiding hiding =
          kind == PatchHiding::shown ? changes::shown : changes::hidden_for_good;
      if (kind == PatchHiding::timed) {
        hiding = take_fixed<double>();
        if (!(hiding > 0)) refuse("a timer has no time left");
      }
      changes_->enabling.push_back({entity, changes::shown, hiding});
    }
  }

  void take_marks(std::size_t count) {
    auto& [with_handles, without] = changes_->marks.emplace();
    const auto take = [&] {
      changes::Marks marks{std::span<const std::uint64_t>()};
      if (count == 0) return marks;
      const std::string_view each = in_.take(count);
      marks.each.assign(each.begin(), each.end());
      marks.all = take_fixed<std::uint32_t>();
      return marks;
    };
    with_handles = take();
    without = changes_->type->holds_entities() ? take() : with_handles;
  }

  struct Place {
    std::string operator()() const { return *text; }
    const std::string* text;
  };

  const World& world_;
  Reading& reading_;
  std::string place_{patch_name};
  Place where_{&place_};
  Unpacker in_;
  Conversions conversions_;
  std::array<std::vector<KnownType>, 3> known_;
  std::shared_ptr<changes::PatchData> patch_ = std::make_shared<changes::PatchData>();
  changes::TypeChanges* changes_ = nullptr;
};

/// `take(size)` gives the next bytes, or fewer at their end.
Patch take_patch(const Ledger& ledger, const Limits& limits, const auto& take) {
  const auto take_all = [&take](std::uint64_t size) {
    const std::string_view bytes = take(size);
    if (bytes.size() != size) raise_bad_file(patch_name, "it ends too soon");
    return bytes;
  };
  if (take_all(patch_magic.size()) != patch_magic) raise_bad_file(patch_name, "it is not a patch");
  if (take_all(1)[0] != patch_version)
    raise_bad_file(patch_name, "its version is not one that this release reads");
  std::uint64_t size = 0;
  for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
    if (shift == 56) raise_bad_file(patch_name, "its size is out of range");
    byte = static_cast<unsigned char>(take_all(1)[0]);
    size |= std::uint64_t{byte & 0x7FU} << shift;
  }
  check_file_size(size, patch_name, limits);
  std::string_view body = take_all(size + sizeof(std::uint32_t));
  body.remove_suffix(sizeof(std::uint32_t));
  if (read_as<std::uint32_t>(body.data() + body.size()) != patch_checksum(body))
    raise_bad_file(patch_name, "it is damaged: its checksum is wrong");

  const LoadOptions options{.strict = true, .limits = limits};
  Reading reading(options);
  reading.admit(body.size());
  return PatchReader(LedgerAccess::world(ledger), reading, body).run();
}

}  // namespace
}  // namespace detail::io

Patch read_patch(const Ledger& ledger, std::span<const std::byte> bytes, const Limits& limits) {
  std::string_view rest = detail::io::chars_of(bytes);
  Patch patch = detail::io::take_patch(ledger, limits, [&rest](std::uint64_t size) {
    const std::string_view next =
        rest.substr(0, static_cast<std::size_t>(std::min<std::uint64_t>(size, rest.size())));
    rest.remove_prefix(next.size());
    return next;
  });
  if (!rest.empty()) detail::io::raise_bad_file(detail::io::patch_name, "there are bytes after it");
  return patch;
}

Patch read_patch(const Ledger& ledger, std::istream& in, const Limits& limits) {
  std::string next;
  return detail::io::take_patch(ledger, limits, [&](std::uint64_t size) {
    // In pieces, so that a size which is only claimed takes no memory.
    constexpr std::uint64_t piece = std::uint64_t{1} << 16U;
    for (next.clear(); next.size() < size && in;) {
      const std::size_t had = next.size();
      next.resize(had + static_cast<std::size_t>(std::min(piece, size - had)));
      in.read(&next[had], static_cast<std::streamsize>(next.size() - had));
      next.resize(had + static_cast<std::size_t>(in.gcount()));
    }
    if (in.bad()) detail::raise(ErrorCode::io, {"cannot read the patch: its stream has failed"});
    return std::string_view(next);
  });
}

}  // namespace tarn
