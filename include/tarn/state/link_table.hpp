// The links of one relation, as rows, with look-ups both ways.
//
// Targets always have `LinkChains`. In an exclusive relation a source has one link, so a sparse set
// whose rows are the links is all that side needs: 20 bytes a link. Otherwise sources have chains
// too, and a hash map finds the link of a pair.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <tarn/core/memory.hpp>
#include <tarn/graph/end.hpp>
#include <tarn/state/link_chains.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

template <class Links>
class CycleCheck;

class LinkTable {
 public:
  explicit LinkTable(Memory memory) noexcept;
  LinkTable(const LinkTable&) = delete;
  /// If it throws, only `clear` may follow.
  LinkTable& operator=(const LinkTable& other);
  /// `other` must have the same `Memory`. Only `clear` or its end may follow for it.
  LinkTable& operator=(LinkTable&& other) noexcept;
  ~LinkTable();
  void make_room_for(const LinkTable& other);

  /// The table must be empty.
  void set_exclusive(bool exclusive) noexcept { exclusive_ = exclusive; }

  [[nodiscard]] std::size_t size() const noexcept { return incoming_.size(); }
  /// The entities that have a target.
  [[nodiscard]] const SparseIntSet& sources() const noexcept {
    return exclusive_ ? sole_links_ : outgoing_.owners();
  }
  [[nodiscard]] const SparseIntSet& targets() const noexcept { return incoming_.owners(); }
  /// Grows with every change.
  [[nodiscard]] std::uint64_t version() const noexcept { return version_; }

  [[nodiscard]] std::uint32_t source(std::uint32_t link) const noexcept {
    return exclusive_ ? sole_links_.id_at(link) : outgoing_.owner(link);
  }
  [[nodiscard]] std::uint32_t target(std::uint32_t link) const noexcept {
    return incoming_.owner(link);
  }
  /// In an exclusive relation: the target of an entity, or `Entity::null_index`.
  [[nodiscard]] std::uint32_t sole_target(std::uint32_t index) const noexcept {
    const std::size_t link = sole_links_.row_of(index);
    return link != SparseIntSet::npos ? target(static_cast<std::uint32_t>(link))
                                      : Entity::null_index;
  }
  /// The entity at the far end of a link, seen from `end`.
  [[nodiscard]] std::uint32_t opposite(End end, std::uint32_t link) const noexcept {
    return end == End::source ? target(link) : source(link);
  }

  /// The links of which the entity is that `end`.
  [[nodiscard]] LinkChains::Chain chain(End end, std::uint32_t index) const noexcept {
    if (end == End::target) return incoming_.chain(index);
    if (!exclusive_) return outgoing_.chain(index);
    const auto link = static_cast<std::uint32_t>(sole_links_.row_of(index));
    return {.first = link, .size = link == no_link ? 0U : 1U};
  }
  [[nodiscard]] std::uint32_t next(End end, std::uint32_t link) const noexcept {
    if (end == End::target) return incoming_.next(link);
    return exclusive_ ? link : outgoing_.next(link);
  }
  [[nodiscard]] std::uint32_t previous(End end, std::uint32_t link) const noexcept {
    if (end == End::target) return incoming_.previous(link);
    return exclusive_ ? link : outgoing_.previous(link);
  }
  /// Calls `fn` with each link of that `chain`, in order. The table must not change meanwhile.
  template <class Fn>
  void for_each(End end, std::uint32_t index, const Fn& fn) const {
    auto [link, left] = chain(end, index);
    for (; left != 0; --left, link = next(end, link)) fn(link);
  }

  /// `no_link` if there is none.
  [[nodiscard]] std::uint32_t find(std::uint32_t from, std::uint32_t to) const noexcept;
  /// Whether links lead from `start` to `goal`, or they are the same. There must be no cycle.
  /// It keeps an index, so only a write to the ledger may call it.
  [[nodiscard]] bool reaches(std::uint32_t start, std::uint32_t goal) const;

  /// The pair must have no link, and in an exclusive relation `from` none at all.
  void append(std::uint32_t from, std::uint32_t to);
  /// The same for distinct sources in an exclusive relation: all of them, or none if it throws.
  void append_all(std::span<const Entity> sources, std::uint32_t to);
  /// After this, `retarget` cannot fail.
  void make_room_for_target(std::uint32_t to) {
    incoming_.append(to);
    incoming_.erase(static_cast<std::uint32_t>(size() - 1));
  }
  /// For an exclusive relation. The link keeps its row, and becomes the last of its new target.
  void retarget(std::uint32_t link, std::uint32_t to);
  /// The last row fills the gap.
  void erase(std::uint32_t link) noexcept;
  /// `erase` for the link of each source in turn, in an exclusive relation. Each of their targets
  /// must lose all its sources, and have them side by side here.
  void erase_families(std::span<const std::uint32_t> sources) noexcept;
  /// `LinkChains::reorder`, at one end. The sources of an exclusive relation follow its rows.
  void reorder(End end, std::span<const std::uint32_t> links);
  /// Makes it the last of its `chain`.
  void move_last(End end, std::uint32_t link) noexcept;

  void clear() noexcept;
  void shrink_to_fit();
  [[nodiscard]] MemoryUsage memory_usage() const noexcept;
  void validate(std::string_view name) const;

 private:
  struct Pairs;

  bool exclusive_ = false;
  LinkChains incoming_;
  SparseIntSet sole_links_;
  LinkChains outgoing_;
  std::unique_ptr<Pairs> pairs_;
  mutable std::unique_ptr<CycleCheck<LinkTable>> cycles_;
  std::uint64_t version_ = 0;
  Memory memory_;
};

}  // namespace tarn::detail
