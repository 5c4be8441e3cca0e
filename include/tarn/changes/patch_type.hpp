#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

#include <tarn/changes/digest.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/resources.hpp>

namespace tarn::detail::changes {

/// A component, a relation or a resource, apart from any ledger, and when two of its values are
/// equal: by its description if that has all of it, and otherwise as the compiler sees it.
class PatchType {
 public:
  enum class Role : std::uint8_t { component, relation, resource };

  /// `native` is null for a run-time type, and `declaration` for one that is not reflected.
  PatchType(Recipe column, const ValueOps* native, bool is_pooled,
            std::shared_ptr<const Declaration> declaration);
  PatchType(const ResourceSlot& resource, std::shared_ptr<const Declaration> declaration);

  /// These throw unless `same` and a copy, or `digest`, work.
  void check_can_diff(bool may_copy = true) const;
  void check_can_hash() const;
  /// Throws if a value could hold a handle that cannot be found.
  void check_can_rename() const;

  [[nodiscard]] bool same(const void* a, const void* b) const {
    if (is_plain && std::memcmp(a, b, size) == 0) return true;
    return !is_bytes && (by_description_ ? described->equal(a, b) : ops->same(a, b));
  }
  [[nodiscard]] bool can_diff() const noexcept {
    return can_copy() && (can_hash() || ops->same != nullptr);
  }
  [[nodiscard]] bool can_hash() const noexcept { return is_bytes || by_description_; }
  void digest(Digest& digest, const void* value, Renaming rename) const;
  /// With every handle taken for null.
  [[nodiscard]] std::uint64_t digest_without_handles(const void* value) const;
  [[nodiscard]] bool holds_entities() const noexcept {
    return described != nullptr && described->holds_entities();
  }

  Role role;
  bool pooled = false;
  /// It has the name and the key of a resource too.
  Recipe recipe;
  std::shared_ptr<const Declaration> declared;
  std::unique_ptr<ResourceSlot> empty_slot;
  const Type* described = nullptr;
  const ValueOps* ops = nullptr;  ///< null for a resource that cannot be copied
  std::size_t size = 0;           ///< 0 if one object can stand for all
  bool is_plain = false;
  bool is_bytes = false;

 private:
  void choose_rules();
  [[nodiscard]] bool can_copy() const noexcept;

  bool by_description_ = false;
};

/// Values of one type, side by side. It never grows.
class ValueList {
 public:
  ValueList(std::shared_ptr<const PatchType> type, std::size_t capacity);
  ValueList(const ValueList&) = delete;
  ValueList& operator=(const ValueList&) = delete;
  ~ValueList();

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] void* operator[](std::size_t at) const noexcept {
    return first_ + (at * type_->size);
  }

  /// Copies `count` values that lie side by side, and returns the first copy.
  void* append(const void* values, std::size_t count = 1);
  void append_moved(void* value);

 private:
  std::shared_ptr<const PatchType> type_;
  std::size_t bytes_;
  std::byte* first_;
  std::size_t size_ = 0;
};

}  // namespace tarn::detail::changes
