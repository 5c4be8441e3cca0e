#include <cassert>
#include <cstdint>
#include <string>
#include <vector>

#include <tarn/io.hpp>

namespace {

struct OldHealth {
  int percent = 100;
};
BOOST_DESCRIBE_STRUCT(OldHealth, (), (percent))

struct Health {
  float current = 50;
  float maximum = 50;
};
BOOST_DESCRIBE_STRUCT(Health, (), (current, maximum))

void tarn_describe(tarn::Describe<Health>& type) {
  type.former_name("HitPoints");
  type.version<OldHealth>(2, [](const OldHealth& old) {
    return Health{.current = static_cast<float>(old.percent) / 2};
  });
}

enum class Sort : std::uint8_t { other, orc, wagon };
BOOST_DESCRIBE_ENUM(Sort, other, orc, wagon)

void tarn_describe(tarn::Describe<Sort>& type) {
  type.renamed("cart", "wagon");
  type.fallback("other");
}

}  // namespace

int main() {
  tarn::Ledger last_year;
  tarn::reflect<OldHealth>(last_year, "HitPoints");
  const tarn::Entity knight = last_year.create(OldHealth{40});
  std::vector<std::byte> bytes;
  tarn::save(last_year, bytes);

  tarn::Ledger ledger;
  tarn::reflect<Health>(ledger, "Health");
  tarn::reflect<Sort>(ledger, "Sort");
  tarn::load(ledger, bytes, {.strict = true});
  assert(ledger.get<Health>(knight).current == 20);

  const tarn::Report report =
      tarn::load_prefab(ledger, tarn::bytes_of(R"({"components": {"Sort": "boat"}})"));
  assert(ledger.get<Sort>(report.entity) == Sort::other && report.warnings.size() == 1);
}
