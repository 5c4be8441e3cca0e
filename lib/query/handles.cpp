#include <tarn/query/handles.hpp>

namespace tarn::detail {

const Entity* Handles::make(const EntityTable& entities, const Chunk& chunk, std::size_t first,
                            std::size_t count) noexcept {
  if (chunk.picks == nullptr) {
    entities.at_each({chunk.ids + first, chunk.id_bias, static_cast<std::uint32_t>(count)},
                     made_.data());
  } else {
    std::array<std::uint32_t, most> ids;  // NOLINT(*-member-init): written before it is read
    for (std::size_t at = 0; at < count; ++at) ids[at] = chunk.ids[chunk.picks[first + at]];
    entities.at_each({ids.data(), chunk.id_bias, static_cast<std::uint32_t>(count)}, made_.data());
  }
  return made_.data();
}

}  // namespace tarn::detail
