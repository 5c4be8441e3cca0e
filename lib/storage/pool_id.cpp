#include <ostream>

#include <tarn/storage/pool_id.hpp>

namespace tarn {

std::string to_string(PoolId id) {
  if (id == PoolId{}) return "null";
  return std::to_string(id.index()) + '#' + std::to_string(id.serial());
}

std::ostream& operator<<(std::ostream& out, PoolId id) { return out << to_string(id); }

}  // namespace tarn
