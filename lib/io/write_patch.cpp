#include <algorithm>
#include <numeric>
#include <ostream>
#include <tuple>

#include <tarn/io/patches.hpp>
#include <tarn/io/reading.hpp>
#include <tarn/io/text.hpp>

#include "bytes.hpp"
#include "files.hpp"
#include "packed_values.hpp"
#include "patch_format.hpp"

namespace tarn {
namespace detail::io {
namespace {

using changes::Group;
using changes::PatchType;
using changes::PoolChange;
using changes::TypeChanges;

template <class Number>
void put_fixed(Output& out, Number number) {
  out.put(chars_at(&number, sizeof number));
}

void put_handle(Output& out, Entity entity) {
  put_count(out, entity ? std::uint64_t{entity.index()} + 1 : 0);
  if (entity) put_count(out, entity.generation());
}

/// Writes entities by rising index, each as its distance from the last. Returns their order.
std::vector<std::uint32_t> put_entities(Output& out, std::span<const Entity> entities) {
  std::vector<std::uint32_t> order(entities.size());
  std::iota(order.begin(), order.end(), 0U);
  const auto index_at = [entities](std::uint32_t at) { return entities[at].index(); };
  if (!std::ranges::is_sorted(order, {}, index_at)) {
    std::ranges::sort(order, {}, [&](std::uint32_t at) { return std::pair(index_at(at), at); });
  }
  put_count(out, order.size());
  Entity last(0);
  for (const std::uint32_t at : order) {
    const bool is_other = entities[at].generation() != last.generation();
    put_count(out, (std::uint64_t{index_at(at) - last.index()} * 2) + (is_other ? 1 : 0));
    if (is_other) put_count(out, entities[at].generation());
    last = entities[at];
  }
  return order;
}

class PatchTypeWriter {
 public:
  PatchTypeWriter(Output& out, const TypeChanges& changes, const Limits& limits)
      : out_(out), changes_(changes), type_(*changes.type), limits_(limits) {
    std::string why = "it is not reflected";
    if (type_.described != nullptr) {
      why = is_utf8(name()) ? why_not_whole(*type_.described) : "its name is not UTF-8";
    }
    if (!why.empty()) {
      raise(ErrorCode::registration, {"cannot write a patch of ", name(), ": ", why,
                                      ". To leave it out, see Scope::except"});
    }
    shape_ = &shapes_.of(*type_.described);
  }

  void run() {
    out_.put(static_cast<char>(type_.pooled ? PatchSection::pooled : PatchSection(type_.role)));
    put_count(out_, name().size());
    out_.put(name());
    put_fixed(out_, fingerprint_of(*type_.described));
    if (type_.pooled) put_pools();
    std::size_t first = 0;
    for (const Group* group : {&changes_.removed, &changes_.changed}) {
      const std::vector<std::uint32_t> order = put_group(*group);
      if (type_.pooled) continue;
      for (const std::uint32_t at : order) base_order_.push_back(first + at);
      first += group->size();
    }
    put_group(changes_.added);
    for (std::size_t left = changes_.pools.size(); left != 0; --left)
      base_order_.push_back(first++);
    if (type_.role == PatchType::Role::component) put_enabling(first);
    put_marks(true);
    if (type_.holds_entities()) put_marks(false);
  }

 private:
  [[nodiscard]] const std::string& name() const noexcept { return type_.recipe.name; }

  void put_value(const void* value) {
    if (Extent extent; !shape_->flat && !extent.add(*shape_, value, limits_.depth))
      raise_limit("cannot write a patch of " + name(), "nesting", "depth", limits_.depth);
    pack(out_, *shape_, value);
  }

  void put_pools() {
    put_count(out_, changes_.pools.size());
    for (const PoolChange& pool : changes_.pools) {
      const auto& [before, after, edited] = pool;
      const bool keeps_member = before.exists() && after.exists() && before.member == after.member;
      out_.put(static_cast<char>(
          static_cast<unsigned>(before.state) | (static_cast<unsigned>(after.state) << 2U) |
          (edited ? pool_edited : 0) | (keeps_member ? pool_keeps_member : 0)));
      if (before.exists()) put_handle(out_, before.member);
      if (after.exists() && !keeps_member) put_handle(out_, after.member);
      if (before.exists() && before.member) continue;
      const PoolId id = before.exists() ? before.id : after.id;
      put_count(out_, id.index());
      put_count(out_, id.serial());
    }
    for (const PoolChange& pool : changes_.pools) {
      if (sends_old_value(pool)) put_value(changes_.value_before(pool));
    }
    for (const PoolChange& pool : changes_.pools) {
      if (sends_new_value(pool)) put_value(changes_.value_after(pool));
    }
  }

  std::vector<std::uint32_t> put_group(const Group& group) {
    const bool is_resource = type_.role == PatchType::Role::resource;
    if (is_resource) put_count(out_, group.size());
    std::vector order =
        is_resource ? std::vector<std::uint32_t>(group.size()) : put_entities(out_, group.entities);
    for (const std::uint32_t at : order) {
      if (!group.targets.empty()) put_handle(out_, group.targets[at]);
      if (!group.before.pools.empty()) put_count(out_, group.before.pools[at]);
      if (!group.after.pools.empty()) put_count(out_, group.after.pools[at]);
      if (group.after.places.empty()) continue;
      for (const std::uint32_t later : group.after.places[at].later) put_count(out_, later + 1U);
    }
    for (const std::uint32_t at : order) {
      if (group.after.values) put_value((*group.after.values)[at]);
    }
    return order;
  }

  void put_enabling(std::size_t first) {
    // A slot that changes hands can be here twice, and a tie keeps its order.
    std::vector<Entity> entities(changes_.enabling.size());
    std::ranges::transform(changes_.enabling, entities.begin(), &changes::Enabling::entity);
    for (const std::uint32_t at : put_entities(out_, entities)) {
      base_order_.push_back(first + at);
      const changes::Hiding hiding = changes_.enabling[at].after;
      const PatchHiding kind = hiding == changes::shown ? PatchHiding::shown : PatchHiding::hidden;
      out_.put(static_cast<char>(hiding > 0 ? PatchHiding::timed : kind));
      if (hiding > 0) put_fixed(out_, hiding);
    }
  }

  void put_marks(bool with_handles) {
    if (base_order_.empty()) return;
    changes::Marks marks;
    if (changes_.marks) {
      marks = (*changes_.marks)[with_handles ? 0 : 1];
    } else {
      const std::vector<std::uint64_t> digests = changes_.base_digests(with_handles);
      std::vector<std::uint64_t> sorted(digests.size());
      std::ranges::transform(base_order_, sorted.begin(),
                             [&](std::size_t at) { return digests[at]; });
      marks = changes::Marks(sorted);
    }
    out_.put(chars_of<std::uint8_t>(marks.each));
    put_fixed(out_, marks.all);
  }

  Output& out_;
  const TypeChanges& changes_;
  const PatchType& type_;
  const Limits& limits_;
  Shapes shapes_;
  const Shape* shape_ = nullptr;
  std::vector<std::size_t> base_order_;  // the places in `base_digests` of what has been written
};

std::string patch_bytes(const Patch& patch, const Limits& limits) {
  const changes::PatchData& data = patch.data();
  std::vector<const TypeChanges*> types;
  types.reserve(data.types.size());
  for (const TypeChanges& changes : data.types) types.push_back(&changes);
  std::ranges::sort(types, {}, [](const TypeChanges* changes) {
    return std::tie(changes->type->role, changes->type->recipe.name);
  });
  const std::string body = Output::gather([&](Output& out) {
    if (patch.empty()) return;
    out.put(data.is_whole ? '\1' : '\0');
    put_entities(out, data.destroyed);
    put_entities(out, data.created);
    for (const TypeChanges* changes : types) PatchTypeWriter(out, *changes, limits).run();
  });
  std::string bytes = Output::gather([&](Output& out) {
    out.put(patch_magic);
    out.put(patch_version);
    put_count(out, body.size());
    out.put(body);
    put_fixed(out, patch_checksum(body));
  });
  check_file_size(bytes.size(), "cannot write the patch", limits);
  return bytes;
}

}  // namespace
}  // namespace detail::io

std::vector<std::byte> write_patch(const Patch& patch, const Limits& limits) {
  const std::string bytes = detail::io::patch_bytes(patch, limits);
  return {bytes_of(bytes).begin(), bytes_of(bytes).end()};
}

void write_patch(const Patch& patch, std::ostream& out, const Limits& limits) {
  const std::string bytes = detail::io::patch_bytes(patch, limits);
  const detail::io::QuietPipes quiet;
  if (out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) return;
  detail::raise(ErrorCode::io, {"cannot write the patch: its stream has failed"});
}

}  // namespace tarn
