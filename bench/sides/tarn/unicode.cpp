#include "sides/programs/unicode.hpp"

#include <tarn/tarn.hpp>

#include "harness/workload.hpp"

template <>
struct tarn::storage_for<unicode::Properties> {
  using type = PooledComponent<unicode::Properties>;
};

namespace tarn::bench::catalog::with_tarn {
namespace {

struct Load {
  const std::vector<unicode::Character>& all = characters();
  Ledger ledger;

  explicit Load(const Input& /*input*/) {}
  void run() {
    const auto shared = ledger.storage<Properties>();
    for (const auto& [code_point, name, properties] : all) {
      shared.intern(ledger.create(CodePoint{code_point}, Name{name}), properties);
    }
  }
  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = 0;
    ledger.query<const CodePoint, const Properties>().each(
        [&](CodePoint code_point, const Properties& shared) { sum += digest(code_point, shared); });
    return sum;
  }
};

/// A new query each time, so nothing is cached.
struct Find : Load {
  std::uint64_t total = 0;

  explicit Find(const Input& input) : Load(input) { Load::run(); }
  void run() {
    ledger.query<const CodePoint>().each_pool<Properties>(
        [this](const Properties& shared, auto members) {
          if (!is_greek_lowercase(shared)) return;
          members.each([this](CodePoint code_point) { total += code_point.value; });
        });
  }
  [[nodiscard]] std::uint64_t result() const { return total; }
};

const Sides catalog_sides{
    once<Load>("unicode_load", "tarn"),
    repeated<Find>("unicode_find", "tarn"),
};

}  // namespace
}  // namespace tarn::bench::catalog::with_tarn
