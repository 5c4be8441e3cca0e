#include <algorithm>
#include <functional>
#include <numeric>

#include <tarn/storage/id_span.hpp>

namespace tarn::detail {
namespace {

bool counts_up(IdSpan ids) noexcept {
  return std::greater_equal{}(ids.words, naturals.data()) &&
         std::less{}(ids.words, naturals.data() + set_page);
}

}  // namespace

constexpr std::array<std::uint32_t, set_page> naturals = [] {
  std::array<std::uint32_t, set_page> all{};
  std::iota(all.begin(), all.end(), 0U);
  return all;
}();

std::uint32_t* IdSpan::copy_to(std::uint32_t* out) const noexcept {
  if (bias == 0) return std::copy_n(words, size, out);
  return std::transform(words, words + size, out, [more = bias](auto word) { return word + more; });
}

std::uint32_t common_prefix(IdSpan a, IdSpan b) noexcept {
  const std::uint32_t limit = std::min(a.size, b.size);
  if (limit == 0 || a[0] != b[0]) return 0;
  if (counts_up(a) && counts_up(b)) return limit;
  if (a.bias == b.bias && (a.words == b.words || std::equal(a.words, a.words + limit, b.words))) {
    return limit;
  }
  constexpr std::uint32_t step = 16;
  std::size_t same = 0;
  for (; limit - same >= step; same += step) {
    std::uint32_t differences = 0;
    for (std::size_t at = 0; at < step; ++at) differences |= a[same + at] ^ b[same + at];
    if (differences != 0) break;
  }
  while (same < limit && a[same] == b[same]) ++same;
  return static_cast<std::uint32_t>(same);
}

}  // namespace tarn::detail
