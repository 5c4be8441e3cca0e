#include <cassert>
#include <filesystem>
#include <string>

#include <tarn/export.hpp>

struct Height {
  float metres = 0;
};
BOOST_DESCRIBE_STRUCT(Height, (), (metres))

struct Bark {
  using tarn_storage = tarn::PooledComponent<Bark>;
  std::string species;
};
BOOST_DESCRIBE_STRUCT(Bark, (), (species))

int main() {
  tarn::Ledger ledger;
  ledger.create(Height{21.5F}, Bark{"oak"});
  ledger.create(Height{0.4F});

  tarn::reflect<Height>(ledger, "Height");
  tarn::reflect<Bark>(ledger, "Bark");
  tarn::ArrowStream trees =
      tarn::to_arrow(ledger.query<const Height, tarn::Optional<const Bark>>());
  tarn::write_csv(trees, "trees.csv");  // or give trees.get() to a library that reads Arrow

  assert(trees.rows() == 2 && trees.warnings().empty());
  assert(std::filesystem::remove("trees.csv"));
}
