// The rows of a component in two states, and which of their values differ.
//
// Most rows lie in long runs that hold the same entities in both, and most of their bytes are
// equal. So it pairs the rows run by run, skips equal bytes as `memcmp` would, and only then asks
// the type, which may find that just padding differs. The values are copied last, into lists of
// the right size.
#include <algorithm>
#include <array>
#include <cstring>

#include <boost/dynamic_bitset.hpp>

#include "comparison.hpp"

namespace tarn::detail::changes {
namespace {

using RowBits = boost::dynamic_bitset<>;

std::uint32_t narrow(std::size_t row) noexcept { return static_cast<std::uint32_t>(row); }

/// The rows whose slot has had another occupant.
RowBits reused_rows(const SparseIntSet& rows, const SparseIntSet& reused) {
  RowBits bits(reused.empty() ? 0 : rows.size());
  for (const std::uint32_t index : reused.size() < rows.size() ? reused : rows) {
    if (rows.contains(index) && reused.contains(index)) bits.set(rows.row_of(index));
  }
  return bits;
}

void pair_all(RowPairing& pairing, const SparseIntSet& before, const SparseIntSet& after,
              const SparseIntSet& reused) {
  const RowBits cuts = reused_rows(after, reused);
  std::size_t matched = 0;
  for (std::size_t row = 0, cut = cuts.find_first(); row < after.size();) {
    const std::size_t twin = row != cut ? before.row_of(after.id_at(row)) : SparseIntSet::npos;
    if (twin == SparseIntSet::npos) {
      if (row == cut) cut = cuts.find_next(cut);
      extend(pairing.added, {narrow(row), narrow(row), 1});
      ++row;
      continue;
    }
    const std::size_t size = after.common_rows(row, before, twin, cut - row);
    pairing.kept.push_back({narrow(twin), narrow(row), narrow(size)});
    matched += size;
    row += size;
  }
  if (matched == before.size()) return;
  RowBits left(before.size());
  left.set();
  for (const Run& run : pairing.kept) left.reset(run.before, run.size);
  for (std::size_t row = left.find_first(); row != RowBits::npos; row = left.find_next(row)) {
    extend(pairing.removed, {narrow(row), narrow(row), 1});
  }
}

void pair_chosen(RowPairing& pairing, const Comparison& states) {
  const auto row_of = [](Entity entity, const EntityTable& entities, const TypeView& view) {
    return entities.alive(entity) ? view.holders.indices->row_of(entity.index())
                                  : SparseIntSet::npos;
  };
  for (const Entity entity : states.population.focus->entities()) {
    const std::size_t before = row_of(entity, *states.population.before, states.before);
    const std::size_t after = row_of(entity, *states.population.after, states.after);
    if (before != SparseIntSet::npos && after != SparseIntSet::npos) {
      extend(pairing.kept, {narrow(before), narrow(after), 1});
    } else if (const std::size_t only = std::min(before, after); only != SparseIntSet::npos) {
      extend(only == before ? pairing.removed : pairing.added, {narrow(only), narrow(only), 1});
    }
  }
}

/// At least how many of the first bytes are equal: all but less than a block, or a tail.
std::size_t equal_blocks(const std::byte* a, const std::byte* b, std::size_t size) noexcept {
  using Block = std::array<std::uint64_t, 8>;
  std::size_t at = 0;
  for (; at + sizeof(Block) <= size; at += sizeof(Block)) {
    std::uint64_t differences = 0;
    for (std::size_t offset = 0; offset < sizeof(Block); offset += sizeof differences) {
      std::uint64_t x = 0;
      std::uint64_t y = 0;
      std::memcpy(&x, a + at + offset, sizeof x);
      std::memcpy(&y, b + at + offset, sizeof y);
      differences |= x ^ y;
    }
    if (differences != 0) break;
  }
  return at;
}

/// For plain values in two arrays. `fixed` is their size, or 0 for any.
template <std::size_t fixed>
void find_in_arrays(std::vector<Run>& found, const Comparison& states, std::span<const Run> runs) {
  const PatchType& type = *states.changes.type;
  const std::size_t size = fixed != 0 ? fixed : type.size;
  const bool is_bytes = type.is_bytes;
  for (const Run& run : runs) {
    const auto* a = static_cast<const std::byte*>(states.before.value(run.before));
    const auto* b = static_cast<const std::byte*>(states.after.value(run.after));
    const auto differs = [&](std::size_t row) {
      const std::size_t at = row * size;
      return std::memcmp(a + at, b + at, size) != 0 && (is_bytes || !type.same(a + at, b + at));
    };
    for (std::size_t row = 0; row < run.size;) {
      row += equal_blocks(a + (row * size), b + (row * size), (run.size - row) * size) / size;
      const std::size_t end = std::min<std::size_t>(run.size, row + (64 / size) + 2);
      while (row < end && !differs(row)) ++row;
      if (row == end) continue;
      const std::size_t first = row++;
      while (row < run.size && differs(row)) ++row;
      found.push_back({narrow(run.before + first), narrow(run.after + first), narrow(row - first)});
    }
  }
}

std::vector<Run> find_changed(const Comparison& states, std::span<const Run> runs) {
  const PatchType& type = *states.changes.type;
  std::vector<Run> found;
  if (type.size == 0) return found;
  if (type.is_plain && !states.may_hold_returns() && states.before.holders.value_array != nullptr &&
      states.after.holders.value_array != nullptr) {
    constexpr std::array by_words{find_in_arrays<0>, find_in_arrays<4>, find_in_arrays<8>,
                                  find_in_arrays<12>, find_in_arrays<16>};
    by_words[type.size % 4 == 0 && type.size <= 16 ? type.size / 4 : 0](found, states, runs);
    return found;
  }
  for (const Run& run : runs) {
    for (std::uint32_t at = 0; at < run.size; ++at) {
      if (states.is_unchanged(states.before.value(run.before + at),
                              states.after.value(run.after + at)))
        continue;
      extend(found, {run.before + at, run.after + at, 1});
    }
  }
  return found;
}

std::size_t rows_in(std::span<const Run> runs) noexcept {
  std::size_t count = 0;
  for (const Run& run : runs) count += run.size;
  return count;
}

}  // namespace

RowPairing::RowPairing(const Comparison& states) {
  if (!states.population.focus->has_all_entities()) {
    pair_chosen(*this, states);
  } else {
    pair_all(*this, *states.before.holders.indices, *states.after.holders.indices,
             states.population.reused);
  }
}

FlatArray<Entity> entities_of(std::span<const Run> runs, Row row, const TypeView& view,
                              const EntityTable& entities) {
  FlatArray<Entity> handles;
  handles.resize_for_overwrite(rows_in(runs));
  Entity* next = handles.data();
  for (const Run& run : runs) {
    for (std::size_t done = 0; done < run.size;) {
      const IdSpan ids = view.holders.indices->stretch(run.*row + done, run.size - done);
      entities.at_each(ids, next);
      next += ids.size;
      done += ids.size;
    }
  }
  return handles;
}

std::shared_ptr<const ValueList> values_of(std::span<const Run> runs, Row row, const TypeView& view,
                                           const std::shared_ptr<const PatchType>& type) {
  if (runs.empty()) return nullptr;
  const auto values = std::make_shared<ValueList>(type, rows_in(runs));
  const bool in_one_piece = view.holders.value_array != nullptr || type->size == 0;
  for (const Run& run : runs) {
    const std::size_t step = in_one_piece ? run.size : 1;
    for (std::size_t at = 0; at < run.size; at += step)
      values->append(view.value(run.*row + at), step);
  }
  return values;
}

void compare_values(const Comparison& states) {
  const auto& [population, before, after, changes] = states;
  const RowPairing rows(states);
  const std::vector<Run> changed = find_changed(states, rows.kept);
  changes.removed.entities = entities_of(rows.removed, &Run::before, before, *population.before);
  changes.removed.before.values = values_of(rows.removed, &Run::before, before, changes.type);
  changes.changed.entities = entities_of(changed, &Run::after, after, *population.after);
  changes.changed.before.values = values_of(changed, &Run::before, before, changes.type);
  changes.changed.after.values = values_of(changed, &Run::after, after, changes.type);
  changes.added.entities = entities_of(rows.added, &Run::after, after, *population.after);
  changes.added.after.values = values_of(rows.added, &Run::after, after, changes.type);
}

}  // namespace tarn::detail::changes
