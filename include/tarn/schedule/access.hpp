#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <tarn/core/type_key.hpp>

namespace tarn::detail {

/// The values that a system reads and writes. Which entities have what is not among them: that
/// stays as it is while systems run together.
class Access {
 public:
  enum class Kind : std::uint8_t { component, relation, resource };

  /// Reads a const `T`, and writes any other.
  template <class T>
  void use(Kind kind) {
    uses_.push_back({&type_key<std::remove_const_t<T>>, kind, !std::is_const_v<T>});
  }
  void read_everything() noexcept { reads_everything_ = true; }
  void take_ledger() noexcept { takes_ledger_ = true; }
  /// Adds the uses of one that does not write.
  void add_reads(const Access& reader);

  [[nodiscard]] bool writes() const noexcept;
  /// Whether it may change anything, and so runs alone.
  [[nodiscard]] bool takes_ledger() const noexcept { return takes_ledger_; }
  /// Whether either writes what the other uses.
  [[nodiscard]] bool conflicts_with(const Access& other) const noexcept;

 private:
  struct Use {
    const TypeKey* type;
    Kind kind;
    bool writes;
  };

  [[nodiscard]] bool disturbs(const Access& other) const noexcept;

  std::vector<Use> uses_;
  bool reads_everything_ = false;
  bool takes_ledger_ = false;
};

}  // namespace tarn::detail
