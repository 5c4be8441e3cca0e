#include "modules.hpp"

namespace tarn::test::identity {
namespace {

struct Secret {
  int x;
};

}  // namespace

ComponentId set_in_neighbour(Ledger& ledger, Entity entity) {
  ledger.set(entity, Secret{40});
  return ledger.register_component<Secret>();
}

}  // namespace tarn::test::identity
