#include <ostream>

#include <tarn/core/entity.hpp>

namespace tarn {

std::string to_string(Entity entity) {
  if (!entity) return "null";
  return std::to_string(entity.index()) + 'v' + std::to_string(entity.generation());
}

std::ostream& operator<<(std::ostream& out, Entity entity) { return out << to_string(entity); }

}  // namespace tarn
