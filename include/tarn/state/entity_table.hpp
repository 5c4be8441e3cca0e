// Which handles are alive.
//
// One 32-bit word per slot: the generation of its occupant, or, if it has none, the complement of
// the generation that it will issue next. A vacant slot is thus negative and equals no handle, so
// `alive` is one comparison. A slot that has run out of generations is retired: vacant for good.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/state/free_slots.hpp>
#include <tarn/state/type_masks.hpp>

namespace tarn::detail {

class EntityTable {
 public:
  /// No handle gets this generation, or a higher one.
  static constexpr std::int32_t generation_limit = 0x7FFF'FFFF;

  explicit EntityTable(Memory memory, std::int32_t limit = generation_limit) noexcept
      : slots_(memory), masks_(memory), free_(memory), limit_(limit) {}

  [[nodiscard]] bool alive(Entity entity) const noexcept {
    // Read before the test, so that a loop can keep it in a register.
    const std::int32_t* slots = slots_.data();
    return entity.index() < slots_.size() &&
           std::int64_t{slots[entity.index()]} == std::int64_t{entity.generation()};
  }
  /// `type` is what the caller wanted of the entity.
  void check_alive(Entity entity, std::string_view type = {}) const {
    if (!alive(entity)) [[unlikely]]
      raise_dead(entity, type);
  }

  [[nodiscard]] bool occupied(std::uint32_t index) const noexcept { return slots_[index] >= 0; }
  /// The handle of an occupied slot.
  [[nodiscard]] Entity at(std::uint32_t index) const noexcept {
    return Entity(index, static_cast<std::uint32_t>(slots_[index]));
  }
  /// Every live entity, by index.
  [[nodiscard]] std::vector<Entity> all() const;

  [[nodiscard]] std::size_t size() const noexcept { return slots_.size() - vacant_; }
  /// The number of slots.
  [[nodiscard]] std::uint32_t extent() const noexcept {
    return static_cast<std::uint32_t>(slots_.size());
  }
  /// Grows whenever an entity comes or goes.
  [[nodiscard]] std::uint64_t shape() const noexcept { return edits_ + size(); }
  /// Grows whenever one goes.
  [[nodiscard]] std::uint64_t deaths() const noexcept { return edits_; }

  /// Takes the lowest free slot.
  Entity create() {
    if (!free_.empty()) return recycle();
    if (slots_.size() == room_) [[unlikely]]
      make_room(1);
    slots_.push_back(first_generation_);
    return Entity(extent() - 1, static_cast<std::uint32_t>(first_generation_));
  }
  /// All of them, by rising index and marked as having `types`, or none if it throws.
  std::vector<Entity> create_many(std::size_t count, TypeMask types = 0);

  /// The slot must be occupied.
  void release(std::uint32_t index) noexcept {
    const std::int32_t next = slots_[index] + 1;
    slots_[index] = ~next;
    if (next != limit_) [[likely]]
      free_.insert(index);
    masks_.reset(index);
    ++vacant_;
    edits_ += 2;
  }
  void release_all() noexcept;

  [[nodiscard]] TypeMasks& masks() noexcept { return masks_; }
  [[nodiscard]] const TypeMasks& masks() const noexcept { return masks_; }

  /// Reuses memory, and keeps the width of the masks. If it throws, nothing has changed.
  void copy_from(const EntityTable& other);
  /// The words described above, and the generation of a new slot: what decides every handle.
  [[nodiscard]] std::span<const std::int32_t> slots() const noexcept { return slots_; }
  [[nodiscard]] std::int32_t first_generation() const noexcept { return first_generation_; }
  /// Takes those two, and resets the masks. If it throws, nothing has changed.
  void assign(std::span<const std::int32_t> slots, std::int32_t first_generation);
  /// Drops the vacant slots at the end. Their old handles stay dead.
  void shrink_to_fit();
  [[nodiscard]] std::size_t memory_usage() const noexcept;
  void validate() const;

 private:
  Entity recycle() noexcept;
  void make_room(std::size_t more);

  FlatArray<std::int32_t> slots_;
  TypeMasks masks_;
  FreeSlots free_;
  std::size_t room_ = 0;  // how many slots all three have room for
  std::size_t vacant_ = 0;
  std::uint64_t edits_ = 0;
  std::int32_t first_generation_ = 0;  // of a new slot: past those of any that was dropped
  std::int32_t limit_;
};

/// Names the entity at an index with its current generation.
struct CurrentGeneration {
  const EntityTable* entities = nullptr;

  Entity operator()(std::uint32_t index) const noexcept { return entities->at(index); }
};

}  // namespace tarn::detail
