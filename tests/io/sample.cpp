#include "io/sample.hpp"

#include <cstring>
#include <limits>
#include <stdexcept>

#include <tarn/changes.hpp>
#include <tarn/io/checksum.hpp>
#include <tarn/lifecycle/timers.hpp>

namespace tarn::test::saved {
namespace {

void add_pools(Ledger& ledger, const std::vector<Entity>& e) {
  auto teams = ledger.storage<Team>();
  teams.set(e[0], {"gone"});
  teams.intern(e[1], {"red", e[5]});
  teams.intern(e[2], {"red", e[5]});
  teams.set(e[4], {"blue", e[3]});
  teams.set(e[5], {"reserve"});
  teams.pin(teams.pool(e[5]));
  teams.share(e[5], e[4]);
  teams.set(e[6], {"gone too"});
  teams.remove(e[0]);
  teams.remove(e[6]);
}

void add_links(Ledger& ledger, const std::vector<Entity>& e) {
  ledger.register_relation<Likes>({.on_delete_target = Cleanup::destroy});
  const auto likes = ledger.relation<Likes>();
  likes.set(e[4], e[2], {1});
  likes.set(e[0], e[1], {2});
  likes.set(e[0], e[2], {3});
  likes.set(e[5], e[1], {4});
  likes.set(e[0], e[4], {5});
  likes.remove(e[4], e[2]);
  for (const Entity child : {e[1], e[4], e[2]}) ledger.relation<ChildOf>().add(child, e[0]);
  ledger.relation<ChildOf>().remove(e[1]);
}

void expect(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

/// Small, so that a fuzzer's time goes into reading and not into filling memory.
LoadOptions modest(bool open_unknown_types) {
  return {.open_unknown_types = open_unknown_types,
          .limits = {.value_bytes = 4096, .memory_bytes = 1U << 17U, .memory_per_byte = 16}};
}

template <class Call>
bool accepts(Ledger& ledger, const Call& call) {
  const std::size_t types = by_id::types(ledger).size();
  const std::string before = saved_as(Format::binary, ledger);
  try {
    call();
  } catch (const Error&) {
    expect(saved_as(Format::binary, ledger) == before && by_id::types(ledger).size() == types,
           "a refused file changes nothing");
    return false;
  }
  ledger.validate();
  return true;
}

}  // namespace

Ledger empty_ledger() {
  Ledger ledger;
  reflect<Identity>(ledger, "Identity");
  reflect<Position>(ledger, "Position");
  reflect<Health>(ledger, "Health");
  reflect<Mixed>(ledger, "Mixed");
  reflect<Team>(ledger, "Team");
  reflect<Likes>(ledger, "Likes");
  reflect<Frozen>(ledger, "Frozen");
  reflect<Hero>(ledger, "Hero");
  reflect<Chain>(ledger, "Chain");
  return ledger;
}

Ledger sample_ledger() {
  Ledger ledger = empty_ledger();
  ledger.register_component<Identity>({.inheritance = Inherit::shared});
  ledger.destroy(ledger.create());
  const std::vector<Entity> e = ledger.create_many(8);
  for (const int at : {5, 0, 2}) ledger.set(e[at], Position{{0.1F, static_cast<float>(at), -0.0F}});
  ledger.set(e[1], Health{250, 12.5F, true}, Frozen{});
  ledger.set(e[2], Health{});
  ledger.set(e[7], Identity{"Orc \"guérisseur\"\n", Faction::Enemy});
  ledger.set_base(e[6], e[7]);
  ledger.set(e[0], Mixed{.small = -128,
                         .low = std::numeric_limits<std::int64_t>::min(),
                         .high = std::numeric_limits<std::uint64_t>::max(),
                         .real = -std::numeric_limits<double>::infinity(),
                         .text = "not \xFF UTF-8",
                         .pair = {1, 65535},
                         .friends = {e[7], e[3], Entity{}, Entity(99, 1)},
                         .target = Entity{},
                         .maybe = std::optional<std::optional<std::int32_t>>(std::in_place),
                         .faction = static_cast<Faction>(7),
                         .tree = {1, {{2, {{3}}}, {4}}}});
  ledger.set(e[4], Mixed{});
  add_pools(ledger, e);
  add_links(ledger, e);
  ledger.disable(e[4]);
  ledger.disable<Position>(e[5]);
  enable_after<Health>(ledger, e[2], Seconds(1.5));
  ledger.resources().set(Likes{42});
  ledger.destroy(e[3]);
  ledger.destroy_later(e[5]);
  return ledger;
}

Ledger later_sample_ledger() {
  Ledger ledger = sample_ledger();
  ledger.set(Entity(1), make_hero(Entity(1), Entity(2)),
             Chain{1, std::make_unique<Chain>(Chain{2})});
  for (const Entity entity : ledger.create_many(60, Frozen{})) {
    ledger.storage<Team>().intern(entity, {std::to_string(entity.index() % 3)});
  }
  return ledger;
}

std::string saved_as(Format format, const Ledger& ledger, const Limits& limits) {
  std::vector<std::byte> bytes;
  save(ledger, bytes, {.format = format, .limits = limits});
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool try_save(std::string_view bytes) {
  Ledger typed = empty_ledger();
  typed.create(Health{});
  const bool loaded = accepts(typed, [&] { load(typed, bytes_of(bytes), modest(false)); });
  if (loaded) {
    accepts(typed, [&] { merge(typed, bytes_of(bytes), modest(false)); });
    typed.end_frame();
    typed.validate();
  }

  Ledger opened;
  if (!accepts(opened, [&] { load(opened, bytes_of(bytes), modest(true)); })) return loaded;
  const LoadOptions roomy{.strict = true, .open_unknown_types = true, .limits = {.depth = 512}};
  Ledger again;
  load(again, bytes_of(saved_as(Format::json, opened, roomy.limits)), roomy);
  expect(saved_as(Format::binary, again, roomy.limits) ==
             saved_as(Format::binary, opened, roomy.limits),
         "what was opened is written back with nothing lost");
  return true;
}

bool try_prefab(std::string_view bytes) {
  Ledger ledger = empty_ledger();
  Entity prefab;
  if (!accepts(ledger,
               [&] { prefab = load_prefab(ledger, bytes_of(bytes), modest(false)).entity; })) {
    return false;
  }
  try {
    ledger.instantiate(prefab);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_copyable) throw;
  }
  ledger.validate();
  return true;
}

Ledger copyable_sample_ledger() {
  Ledger ledger = later_sample_ledger();
  ledger.drop<Chain>();
  ledger.resources().remove<Chain>();
  return ledger;
}

Ledger edited_sample_ledger() {
  Ledger ledger = copyable_sample_ledger();
  const std::vector<Entity> e = by_id::all_entities(ledger);
  auto teams = ledger.storage<Team>();
  teams.set_shared(e[1], {"crimson", e[0]});
  teams.intern(e.back(), {"new", e[1]});
  teams.unpin(by_id::pools(ledger, by_id::component(ledger, "Team"))[2].id);
  ledger.destroy(e[20]);
  ledger.relation<ChildOf>().remove(e[2]);
  const Entity added = ledger.create(Health{1, 2, true}, Mixed{.text = "x", .friends = {e[0]}});
  ledger.set(e[0], Identity{"renamed"});
  ledger.relation<ChildOf>().add(added, e[0]);
  ledger.relation<Likes>().set(e[0], e[1], {9});
  ledger.set_name(added, "added");
  enable_after<Health>(ledger, added, Seconds(2));
  ledger.resources().set(Likes{10});
  return ledger;
}

bool try_patch(std::string_view bytes) {
  static const Ledger base = copyable_sample_ledger();
  static const std::uint64_t before = hash(base);
  Ledger ledger = base.clone();
  Ledger mapped = empty_ledger();
  HandleMap handles;
  Patch patch;
  Patch done;
  try {
    patch = read_patch(ledger, bytes_of(bytes), modest(false).limits);
    static_cast<void>(patch.changes());
    done = apply(ledger, patch);
  } catch (const Error&) {
    ledger.validate();
    expect(hash(ledger) == before, "a refused patch changes nothing");
    return false;
  }
  ledger.validate();
  Ledger loaded = empty_ledger();
  load(loaded, bytes_of(saved_as(Format::binary, ledger)));
  expect(hash(loaded) == hash(ledger), "a patched ledger can be saved");
  apply(ledger, done.inverse());
  ledger.validate();
  expect(hash(ledger) == before, "what a patch did can be undone");

  apply(mapped, diff(Ledger(), base), handles);
  try {
    apply(mapped, patch, handles);
  } catch (const Error&) {
    expect(hash(mapped, handles) == before, "a refused patch changes no mapped ledger");
  }
  mapped.validate();
  return true;
}

std::string sealed_patch(std::string_view body) {
  std::string bytes = "\x89P\1";
  std::size_t size = body.size();
  for (; size >= 0x80; size >>= 7U) bytes += static_cast<char>(size | 0x80U);
  bytes += static_cast<char>(size);
  detail::io::Checksum checksum;
  checksum.add(body);
  const auto sum = static_cast<std::uint32_t>(checksum.value());
  return bytes.append(body).append(reinterpret_cast<const char*>(&sum), sizeof sum);
}

std::string body_of(const Patch& patch) {
  const std::vector<std::byte> bytes = write_patch(patch);
  std::size_t first = 3;
  while (bytes[first++] >= std::byte{0x80}) {
  }
  return {reinterpret_cast<const char*>(&bytes[first]), bytes.size() - first - 4};
}

std::string resealed(std::string bytes) {
  if (bytes.size() < sizeof(std::uint64_t)) return bytes;
  const std::size_t body = bytes.size() - sizeof(std::uint64_t);
  detail::io::Checksum checksum;
  checksum.add({bytes.data(), body});
  const std::uint64_t sum = checksum.value();
  std::memcpy(&bytes[body], &sum, sizeof sum);
  return bytes;
}

}  // namespace tarn::test::saved
