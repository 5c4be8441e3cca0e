// The rows of a component in two states, and which of their values differ.
//
// Most rows lie in long runs that hold the same entities in both, and most of their bytes are
// equal. So it pairs the rows run by run, skips equal bytes as `memcmp` would, and only then asks
// the type, which may find that just padding differs. The values are copied last, into lists of
// the right size.
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <boost/dynamic_bitset.hpp>

#include "comparison.hpp"

namespace tarn::detail::changes {
namespace {

using RowBits = boost::dynamic_bitset<>;

std::uint32_t narrow(std::size_t row) noexcept { return static_cast<std::uint32_t>(row); }

constexpr std::uint32_t absent = 0xFFFF'FFFF;

/// The rows whose slot has had another occupant.
RowBits reused_rows(const SparseIntSet& rows, const SparseIntSet& reused) {
  RowBits bits(reused.empty() ? 0 : rows.size());
  const bool by_slot = reused.size() < rows.size();
  const SparseIntSet& fewer = by_slot ? reused : rows;
  std::vector<std::uint32_t> found(fewer.size());
  (by_slot ? rows : reused).rows_of(fewer.read(0, found.size(), found.data()), found.data());
  for (std::size_t at = 0; at < found.size(); ++at) {
    if (found[at] != absent) bits.set(by_slot ? found[at] : at);
  }
  return bits;
}

/// The rows of a later state whose entity was not in the same row before.
struct Strangers {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> twins;  // where each was, or `absent`
};

/// They are few, and are looked up together, so that their cache misses overlap.
Strangers find_strangers(const SparseIntSet& before, const SparseIntSet& after,
                         const SparseIntSet& reused) {
  const RowBits cuts = reused_rows(after, reused);
  std::vector<std::uint32_t> others;
  std::vector<std::uint32_t> twins;
  for (std::size_t row = 0, cut = cuts.find_first(); row < after.size(); ++row) {
    if (row < before.size()) row += after.common_rows(row, before, row, cut - row);
    if (row == after.size()) break;
    others.push_back(narrow(row));
    twins.push_back(row != cut ? after.id_at(row) : Entity::null_index);
    if (row == cut) cut = cuts.find_next(cut);
  }
  before.rows_of(twins, twins.data());
  return {std::move(others), std::move(twins)};
}

void pair_all(RowPairing& pairing, const SparseIntSet& before, const SparseIntSet& after,
              const SparseIntSet& reused) {
  const Strangers strangers = find_strangers(before, after, reused);
  const std::vector<std::uint32_t>& others = strangers.rows;
  const std::vector<std::uint32_t>& twins = strangers.twins;
  RowBits has_moved(others.empty() ? 0 : before.size());
  pairing.kept.reserve((2 * others.size()) + 1);
  std::uint32_t next = 0;
  for (std::size_t at = 0; at <= others.size(); ++at) {
    const std::uint32_t row = at < others.size() ? others[at] : narrow(after.size());
    if (row != next) pairing.kept.push_back({next, next, row - next});
    if (at == others.size()) break;
    next = row + 1;
    if (twins[at] != absent) has_moved.set(twins[at]);
    twins[at] != absent ? extend(pairing.kept, {twins[at], row, 1})
                        : extend(pairing.added, {row, row, 1});
  }
  const auto unless_moved = [&](std::size_t row) {
    if (row < before.size() && (others.empty() || !has_moved.test(row)))
      extend(pairing.removed, {narrow(row), narrow(row), 1});
  };
  std::ranges::for_each(others, unless_moved);
  for (std::size_t row = after.size(); row < before.size(); ++row) unless_moved(row);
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
  const auto* old = static_cast<const std::byte*>(states.before.holders.value_array);
  const auto* now = static_cast<const std::byte*>(states.after.holders.value_array);
  for (const Run& run : runs) {
    const std::byte* a = old + (run.before * size);
    const std::byte* b = now + (run.after * size);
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

/// Calls `fn(first, size)` with the rows of the runs in one state, joining those that touch.
void for_each_stretch(std::span<const Run> runs, Row row, const auto& fn) {
  for (std::size_t at = 0; at < runs.size();) {
    const std::size_t first = runs[at].*row;
    std::size_t end = first;
    for (; at < runs.size() && runs[at].*row == end; ++at) end += runs[at].size;
    fn(first, end - first);
  }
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
  // A batch at a time, since most stretches may be short.
  std::array<std::uint32_t, 1024> ids;  // NOLINT(*-member-init): written before it is read
  std::uint32_t waiting = 0;
  const auto flush = [&] {
    entities.at_each({ids.data(), 0, waiting}, next);
    next += std::exchange(waiting, 0);
  };
  for_each_stretch(runs, row, [&](std::size_t first, std::size_t size) {
    for (const std::size_t end = first + size; first < end;) {
      const IdSpan some =
          view.holders.indices->stretch(first, std::min(end - first, ids.size() - waiting));
      some.copy_to(&ids[waiting]);
      waiting += some.size;
      first += some.size;
      if (waiting == ids.size()) flush();
    }
  });
  flush();
  return handles;
}

std::shared_ptr<const ValueList> values_of(std::span<const Run> runs, Row row, const TypeView& view,
                                           const std::shared_ptr<const PatchType>& type) {
  if (runs.empty()) return nullptr;
  const auto values = std::make_shared<ValueList>(type, rows_in(runs));
  const bool in_one_piece = view.holders.value_array != nullptr || type->size == 0;
  for_each_stretch(runs, row, [&](std::size_t first, std::size_t size) {
    const std::size_t step = in_one_piece ? size : 1;
    for (std::size_t at = first; at < first + size; at += step)
      values->append(view.value(at), step);
  });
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
