// Which handles are alive.
//
// One 32-bit word per slot: the generation of its occupant, or, if it has none, the complement of
// the generation that it will issue next. A vacant slot is thus negative and equals no handle, so
// `alive` is one comparison. A slot that has run out of generations is retired: vacant for good.
//
// A page whose slots have all had the same number of occupants is *even*, and stores no words: it
// reads a shared page of -1 and adds a bias. Which of its slots are vacant shows in `FreeSlots`, so
// a death never allocates. It gets words of its own when one of those is used again.
//
// Two short cuts spare `alive` the page table. The uneven pages at the start lie in one flat array,
// and so do all pages once few are even. And the slots at the start that have one generation and no
// gap, which in a world made in order are all of them, are a range of handles.
//
// A patch can put an earlier occupant back in its slot. The slot then has a *floor*: the generation
// that it was about to issue, which is where it goes on when that occupant leaves. A slot that is
// *reserved* for such a return looks retired, and has its next generation in its floor. A page with
// a floor is never even.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/flat_array.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/platform.h>
#include <tarn/state/free_slots.hpp>
#include <tarn/state/slot_floors.hpp>
#include <tarn/state/type_masks.hpp>
#include <tarn/storage/id_span.hpp>

namespace tarn::detail {

class EntityTable {
 public:
  /// No handle gets this generation, or a higher one.
  static constexpr std::int32_t generation_limit = 0x7FFF'FFFF;

  explicit EntityTable(Memory memory, std::int32_t limit = generation_limit) noexcept
      : flat_(memory),
        pages_(memory),
        masks_(memory),
        free_(memory),
        floors_(memory),
        limit_(limit) {}
  EntityTable(const EntityTable&) = delete;
  EntityTable& operator=(const EntityTable&) = delete;
  ~EntityTable();

  [[nodiscard, TARN_ALWAYS_INLINE]] bool alive(Entity entity) const noexcept {
    // Read before the test, so that a loop can keep it in a register.
    const std::int32_t* flat = flat_.data();
    if (entity.index() < flat_end_) {
      return std::int64_t{flat[entity.index()]} == std::int64_t{entity.generation()};
    }
    if (std::bit_cast<std::uint64_t>(entity) - first_handle_ < range_end_) return true;
    if (entity.index() >= extent_) return false;
    const Page& page = pages_[entity.index() / slot_page];
    const std::int32_t word = page.words[entity.index() % slot_page] + page.bias_if_full;
    if (std::int64_t{word} == std::int64_t{entity.generation()}) [[likely]]
      return true;
    return page.bias != page.bias_if_full && survives(entity);
  }
  /// `type` is what the caller wanted of the entity.
  void check_alive(Entity entity, std::string_view type = {}) const {
    if (!alive(entity)) [[unlikely]]
      raise_dead(entity, type);
  }

  [[nodiscard]] bool occupied(std::uint32_t index) const noexcept { return word(index) >= 0; }
  /// The handle of an occupied slot.
  [[nodiscard, TARN_ALWAYS_INLINE]] Entity at(std::uint32_t index) const noexcept {
    const Page& page = pages_[index / slot_page];
    return Entity(index, static_cast<std::uint32_t>(page.words[index % slot_page] + page.bias));
  }
  void at_each(IdSpan indices, Entity* out) const noexcept;
  /// Every live entity, by index.
  [[nodiscard]] std::vector<Entity> all() const;

  [[nodiscard]] std::size_t size() const noexcept { return extent_ - vacant_; }
  /// The number of slots.
  [[nodiscard]] std::uint32_t extent() const noexcept { return extent_; }
  /// Whether an array with a word for each slot is unlikely to stay in the cache.
  [[nodiscard]] bool is_large() const noexcept { return extent_ > 1U << 15U; }
  /// Grows whenever an entity comes or goes.
  [[nodiscard]] std::uint64_t shape() const noexcept { return edits_ + size(); }
  /// Grows whenever one goes.
  [[nodiscard]] std::uint64_t deaths() const noexcept { return edits_; }

  /// Takes the lowest free slot. If that has a mask of its own, it is marked as having `types`.
  Entity create(TypeMask types = 0) {
    if (!guards_.empty()) [[unlikely]]
      pass_over_guarded(1);
    if (!free_.empty()) return recycle(types);
    if (extent_ == room_) [[unlikely]]
      make_room(1);
    const std::uint32_t index = extent_;
    masks_.reset(index, types);
    extend_to(index + 1);
    return Entity(index, static_cast<std::uint32_t>(first_generation_));
  }
  /// All of them, by rising index and marked as having `types`, or none if it throws.
  std::vector<Entity> create_many(std::size_t count, TypeMask types = 0);

  /// The slot must be occupied.
  void release(std::uint32_t index) noexcept {
    Page& page = pages_[index / slot_page];
    std::int32_t next = 0;
    if (page.is_even()) {
      page.bias_if_full = 0;
      range_end_ = std::min<std::uint64_t>(range_end_, index);
    } else {
      std::int32_t& word = page.own_words()[index % slot_page];
      next = word + 1;
      if (!floors_.empty()) [[unlikely]]
        next = (std::max)(next, floors_.take(index));
      word = ~next;
    }
    if (next != limit_) [[likely]]
      free_.insert(index);
    ++vacant_;
    edits_ += 2;
  }
  void release_all() noexcept;

  /// Makes just this handle alive, in a slot that is vacant or not there yet.
  void occupy(Entity entity);
  /// After this, `replace` cannot fail for the slots that have been through here, `count` at most.
  void prepare_to_replace(std::uint32_t index, std::size_t count);
  /// Gives an occupied slot this occupant. Its mask stays.
  void replace(Entity entity) noexcept;
  /// Keeps a free slot from `create` until `unreserve` or `occupy`. Copies do not keep it so.
  void reserve(std::uint32_t index);
  /// It need not be reserved.
  void unreserve(std::uint32_t index) noexcept;
  /// Until `unguard`, `create` reserves these slots when it finds them free. Copies do not.
  void guard(const SparseIntSet& indices) { guards_.push_back(&indices); }
  /// It need not be guarded. Those that no other guard has are no longer reserved.
  void unguard(const SparseIntSet& indices) noexcept;

  /// For each occupied slot that has a floor, the handle that it issues next, by index.
  [[nodiscard]] std::vector<Entity> floors() const;
  /// Takes one of those. The slot is occupied by an earlier generation.
  void set_floor(Entity next);

  /// Calls `fn` with each slot whose occupant is not the same in both, by rising index.
  void for_each_difference(const EntityTable& other, FunctionRef<void(std::uint32_t)> fn) const;

  [[nodiscard]] TypeMasks& masks() noexcept { return masks_; }
  [[nodiscard]] const TypeMasks& masks() const noexcept { return masks_; }

  /// Frees nothing, and keeps the width of the masks. If it throws, nothing has changed.
  void copy_from(const EntityTable& other);
  void make_room_for(const EntityTable& other);
  /// Moves the slots of a table that is about to end, and leaves each entity without types.
  void take(EntityTable& other) noexcept;
  void prepare_to_take(const EntityTable& other);
  /// The words described above, and the generation of a new slot: what decides every handle.
  [[nodiscard]] std::vector<std::int32_t> words() const;
  [[nodiscard]] std::int32_t first_generation() const noexcept { return first_generation_; }
  /// Takes those two, and resets the masks. If it throws, nothing has changed.
  void assign(std::span<const std::int32_t> words, std::int32_t first_generation);
  /// Drops the vacant slots at the end. Their old handles stay dead. Finds the even pages.
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  void validate() const;

 private:
  struct Page {
    const std::int32_t* words;
    std::int32_t bias = 0;          // in an even page, the generation plus one
    std::int32_t bias_if_full = 0;  // the same while no slot is vacant, or else 0

    [[nodiscard]] bool is_even() const noexcept { return bias != 0; }
    [[nodiscard]] std::int32_t* own_words() const noexcept {
      return const_cast<std::int32_t*>(words);  // NOLINT(*-const-cast): it is not even
    }
  };

  [[nodiscard]] std::int32_t word(std::uint32_t index) const noexcept {
    const Page& page = pages_[index / slot_page];
    if (!page.is_even()) return page.words[index % slot_page];
    return page.bias != page.bias_if_full && free_.contains(index) ? ~page.bias : page.bias - 1;
  }
  [[nodiscard, TARN_PURE]] bool survives(Entity entity) const noexcept;
  /// There must be room.
  void extend_to(std::uint32_t extent) noexcept {
    if (range_end_ == extent_ && range_may_grow_) range_end_ = extent;
    if (extent_ < flat_.size())
      flat_end_ = (std::min)(extent, static_cast<std::uint32_t>(flat_.size()));
    extent_ = extent;
  }
  Entity recycle(TypeMask types);
  [[nodiscard]] bool is_guarded(std::uint32_t index) const noexcept;
  /// After this, none of the lowest `count` free slots is guarded.
  void pass_over_guarded(std::size_t count);
  void extend_past(std::uint32_t index, Entity occupant);
  void move_in(Entity entity) noexcept;
  [[nodiscard]] std::vector<std::int32_t> raw_words() const;
  void make_room(std::size_t more);
  void grow(std::size_t pages);
  [[nodiscard]] std::uint32_t slots_in(std::size_t page) const noexcept;
  /// The generation that would make these words an even page, or -1.
  [[nodiscard]] std::int32_t even_generation(std::span<const std::int32_t> words) const noexcept;
  void make_uneven(std::size_t page);
  void make_even(std::size_t page, std::int32_t generation, bool is_full) noexcept;
  void make_even_if_alike(std::size_t page) noexcept;
  void copy_words(std::size_t page, std::int32_t* out) const noexcept;
  void flatten(std::size_t pages);
  void point_into_flat() noexcept;
  void find_short_cuts() noexcept;
  void replace_slots(std::span<const std::int32_t> words, std::int32_t first_generation,
                     const SparseIntSet& uneven);
  void take_slots(EntityTable& fresh) noexcept;

  FlatArray<std::int32_t> flat_;  // whole pages
  std::uint32_t flat_end_ = 0;    // its slots that are below extent_
  std::uint32_t apart_ = 0;       // the uneven pages that are not in it
  bool range_may_grow_ = false;
  std::uint64_t first_handle_ = 0;  // of the range, as bits
  std::uint64_t range_end_ = 0;
  FlatArray<Page> pages_;  // there may be spare ones
  TypeMasks masks_;
  FreeSlots free_;
  SlotFloors floors_;
  std::uint32_t extent_ = 0;
  std::uint32_t room_ = 0;  // the slots up to here are ready for their first occupant
  std::size_t vacant_ = 0;
  std::uint64_t edits_ = 0;
  std::int32_t first_generation_ = 0;  // of a new slot: past those of any that was dropped
  std::int32_t limit_;
  std::vector<const SparseIntSet*> guards_;
};

/// Names the entity at an index with its current generation.
struct CurrentGeneration {
  const EntityTable* entities = nullptr;

  Entity operator()(std::uint32_t index) const noexcept { return entities->at(index); }
};

}  // namespace tarn::detail
