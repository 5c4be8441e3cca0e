#include <utility>

#include <tarn/changes/patch.hpp>
#include <tarn/changes/patch_data.hpp>
#include <tarn/reflect/descriptions.hpp>

namespace tarn {
namespace detail::changes {
namespace {

void turn_round(TypeChanges& changes) noexcept {
  std::swap(changes.removed, changes.added);
  for (Group* group : {&changes.removed, &changes.changed, &changes.added}) {
    std::swap(group->before, group->after);
  }
  for (PoolChange& pool : changes.pools) std::swap(pool.before, pool.after);
  std::swap(changes.pool_values_before, changes.pool_values_after);
  for (Enabling& one : changes.enabling) std::swap(one.before, one.after);
}

/// About what a value has on the heap.
std::size_t owned_bytes(const Type& type, const void* value) {
  constexpr std::size_t node = 4 * sizeof(void*);
  if (type.is_plain()) return 0;
  if (type.kind() == Kind::string) return static_cast<const std::string*>(value)->capacity();
  const bool is_apart = type.kind() == Kind::vector || type.kind() == Kind::stand_in ||
                        is_keyed(type.kind()) || internals(type).boxed;
  if (type.kind() == Kind::vector && type.element().is_plain()) {
    return type.count(value) * type.element().size();
  }
  std::size_t bytes = is_keyed(type.kind()) ? node * type.count(value) : 0;
  any_part(type, value, [&](const Type& part, const void* at) {
    bytes += (is_apart ? part.size() : 0) + owned_bytes(part, at);
    return false;
  });
  return bytes;
}

std::size_t bytes_in(const PatchType& type, const ValueList* values) {
  if (values == nullptr) return 0;
  std::size_t bytes = sizeof(ValueList) + (values->size() * type.size);
  for (std::size_t at = 0; type.described != nullptr && !type.is_plain && at < values->size(); ++at)
    bytes += owned_bytes(*type.described, (*values)[at]);
  return bytes;
}

std::size_t bytes_in(const TypeChanges& changes) {
  const PatchType& type = *changes.type;
  std::size_t bytes = sizeof type + heap_bytes(changes.pools) +
                      heap_bytes(changes.enabling).total() +
                      bytes_in(type, changes.pool_values_before.get()) +
                      bytes_in(type, changes.pool_values_after.get());
  for (const Group* group : {&changes.removed, &changes.changed, &changes.added}) {
    bytes += heap_bytes(group->entities) + heap_bytes(group->targets);
    for (const Side* side : {&group->before, &group->after}) {
      bytes += heap_bytes(side->pools) + heap_bytes(side->places);
      bytes += bytes_in(type, side->values.get());
    }
  }
  return bytes;
}

}  // namespace

Marks::Marks(std::span<const std::uint64_t> digests) {
  Digest whole;
  each.reserve(digests.size());
  for (const std::uint64_t digest : digests) {
    each.push_back(static_cast<std::uint8_t>(digest));
    whole.add_word(digest);
  }
  all = static_cast<std::uint32_t>(whole.result());
}

bool TypeChanges::empty() const noexcept {
  return removed.size() + changed.size() + added.size() + pools.size() + enabling.size() == 0;
}

const void* TypeChanges::value_before(const PoolChange& pool) const noexcept {
  const std::uint32_t place = pool.before.value;
  return place != PoolSide::no_value ? (*pool_values_before)[place] : nullptr;
}

const void* TypeChanges::value_after(const PoolChange& pool) const noexcept {
  const std::uint32_t place = pool.after.value;
  return place != PoolSide::no_value ? (*pool_values_after)[place] : nullptr;
}

const void* TypeChanges::value_before(const Group& group, std::size_t at) const noexcept {
  if (!group.before.pools.empty()) return value_before(pools[group.before.pools[at]]);
  return group.before.values ? (*group.before.values)[at] : nullptr;
}

const void* TypeChanges::value_after(const Group& group, std::size_t at) const noexcept {
  if (!group.after.pools.empty()) return value_after(pools[group.after.pools[at]]);
  return group.after.values ? (*group.after.values)[at] : nullptr;
}

std::vector<std::uint64_t> TypeChanges::base_digests(bool with_handles) const {
  std::vector<std::uint64_t> digests;
  const auto add = [&](const void* value) {
    Digest digest;
    const auto rename = [with_handles](Entity entity) { return with_handles ? entity : Entity{}; };
    if (value != nullptr) type->digest(digest, value, rename);
    digests.push_back(digest.result());
  };
  for (const Group* group : {&removed, &changed}) {
    for (std::size_t at = 0; !type->pooled && at < group->size(); ++at)
      add(value_before(*group, at));
  }
  for (const PoolChange& pool : pools) add(value_before(pool));
  for (const Enabling& one : enabling) {
    digests.push_back(Digest(std::bit_cast<std::uint64_t>(one.before)).result());
  }
  return digests;
}

}  // namespace detail::changes

using detail::changes::PatchData;

Patch::Patch(std::shared_ptr<const PatchData> data) noexcept : data_(std::move(data)) {}

const PatchData& Patch::data() const noexcept {
  static const PatchData nothing;
  return data_ ? *data_ : nothing;
}

bool Patch::empty() const noexcept {
  return data().destroyed.empty() && data().created.empty() && data().types.empty();
}

Patch Patch::inverse() const {
  const auto result = std::make_shared<PatchData>();
  result->modules.keep_all(data().modules);
  result->destroyed = data().created;
  result->created = data().destroyed;
  result->is_whole = data().is_whole;
  result->types = data().types;
  for (detail::changes::TypeChanges& changes : result->types) {
    if (changes.marks) {
      detail::raise(ErrorCode::invalid_argument,
                    {"cannot invert a patch that was read from bytes, which have no old values: "
                     "invert the patch that apply returns"});
    }
    detail::changes::turn_round(changes);
  }
  return Patch(result);
}

std::size_t Patch::memory_usage() const {
  if (!data_) return 0;
  std::size_t bytes = sizeof(PatchData);
  bytes += detail::heap_bytes(data_->destroyed) + detail::heap_bytes(data_->created) +
           detail::heap_bytes(data_->types);
  for (const auto& changes : data_->types) bytes += detail::changes::bytes_in(changes);
  return bytes;
}

}  // namespace tarn
