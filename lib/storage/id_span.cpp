#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include <tarn/storage/id_span.hpp>

namespace tarn {
namespace {

constexpr std::uint32_t compared_at_once = 8;

std::uint32_t same_in_both(const std::uint32_t* a, const std::uint32_t* b,
                           std::uint32_t limit) noexcept {
  if (a == b || std::memcmp(a, b, limit * sizeof(*a)) == 0) return limit;
  std::uint32_t same = 0;
  while (limit - same >= compared_at_once &&
         std::memcmp(a + same, b + same, compared_at_once * sizeof(*a)) == 0) {
    same += compared_at_once;
  }
  while (a[same] == b[same]) ++same;
  return same;
}

std::uint32_t counting_from(std::uint32_t first, const std::uint32_t* ids,
                            std::uint32_t limit) noexcept {
  constexpr std::uint32_t step = 4 * compared_at_once;
  std::uint32_t same = 0;
  for (; limit - same >= step; same += step) {
    const std::uint32_t* block = ids + same;
    std::uint32_t strays = 0;
    for (std::uint32_t at = 0; at < step; ++at) strays |= block[at] ^ (first + same + at);
    if (strays != 0) break;
  }
  while (same < limit && ids[same] == first + same) ++same;
  return same;
}

}  // namespace

std::uint32_t* IdSpan::copy_to(std::uint32_t* out) const noexcept {
  if (listed != nullptr) return std::copy_n(listed, size, out);
  std::iota(out, out + size, first);
  return out + size;
}

std::uint32_t common_prefix(IdSpan a, IdSpan b) noexcept {
  const std::uint32_t limit = std::min(a.size, b.size);
  if (a.listed == nullptr) std::swap(a, b);
  if (a.listed == nullptr) return a.first == b.first ? limit : 0;
  return b.listed == nullptr ? counting_from(b.first, a.listed, limit)
                             : same_in_both(a.listed, b.listed, limit);
}

}  // namespace tarn
