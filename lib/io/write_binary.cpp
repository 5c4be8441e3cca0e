#include <algorithm>
#include <array>

#include "bytes.hpp"
#include "checksum.hpp"
#include "outgoing.hpp"
#include "packed_values.hpp"

namespace tarn::detail::io {
namespace {

void put_word(Output& out, std::uint64_t word) { out.put(chars_at(&word, sizeof word)); }

void end_block(Output& out) {
  while (out.size() % 8 != 0) out.put('\0');
}

template <class T>
void put_block(Output& out, std::span<const T> numbers) {
  put_word(out, numbers.size_bytes());
  out.put(chars_of(numbers));
  end_block(out);
}

/// As runs in which each number is `step` more than the last, if that is under half the size.
template <std::uint32_t step, class T>
void put_runs(Output& out, std::span<const T> numbers) {
  std::vector<std::uint32_t> runs;
  for (std::size_t at = 0; at < numbers.size(); at += runs.back()) {
    if (2 * (runs.size() + 2) >= numbers.size()) return put_block(out, numbers);
    const auto run = numbers.subspan(at, std::min<std::size_t>(longest_run, numbers.size() - at));
    const auto first = static_cast<std::uint32_t>(run[0]);
    const auto strays = [&](std::uint32_t place) {
      return static_cast<std::uint32_t>(run[place]) ^ (first + (step * place));
    };
    std::uint32_t count = 1;
    if (run.size() == longest_run && strays(longest_run - 1) == 0) {
      std::uint32_t any = 0;
      for (std::uint32_t place = 0; place < longest_run; ++place) any |= strays(place);
      if (any == 0) count = longest_run;
    }
    while (count < run.size() && strays(count) == 0) ++count;
    runs.insert(runs.end(), {first, count});
  }
  put_word(out, (runs.empty() ? 0 : block_of_runs) | std::span(runs).size_bytes());
  out.put(chars_of(std::span<const std::uint32_t>(runs)));
}

template <class Narrow>
void put_narrowed(Output& out, std::span<const std::uint32_t> numbers) {
  const std::vector<Narrow> narrow(numbers.begin(), numbers.end());
  put_block(out, std::span(narrow));
}

void put_pool_blocks(Output& out, const Section& section) {
  const PoolLayout& layout = section.layout;
  std::vector<std::uint32_t> words;
  for (const auto [index, serial, state] : layout.pools) {
    words.insert(words.end(), {index, serial, static_cast<std::uint32_t>(state)});
  }
  put_block<std::uint32_t>(out, words);
  put_block<std::uint32_t>(out, layout.vacant);

  const std::size_t extent = layout.pools.size() + layout.vacant.size();
  if (extent <= 0x100) return put_narrowed<std::uint8_t>(out, section.pool_of);
  if (extent <= 0x1'0000) return put_narrowed<std::uint16_t>(out, section.pool_of);
  put_block(out, section.pool_of);
}

void put_value_block(Output& out, const OutgoingSection& section, const Shape& shape) {
  const std::size_t count = is_blank(*section.type) ? 0 : section.value_count();
  std::size_t bytes = shape.flat ? count * section.type->size() : 0;
  for (std::size_t at = 0; !shape.flat && at < count; ++at) {
    bytes += packed_size(shape, section.value(at));
  }
  put_word(out, bytes);
  if (shape.flat && section.first_value != nullptr) {
    out.put(chars_at(section.first_value, bytes));
  } else {
    for (std::size_t at = 0; at < count; ++at) pack(out, shape, section.value(at));
  }
  end_block(out);
}

void put_section_blocks(Output& out, const OutgoingSection& section, Shapes& shapes) {
  if (section.role == TypeRole::component) {
    put_runs<1>(out, section.rows);
    put_block(out, section.disabled);
    put_block(out, section.timed);
    put_block(out, section.seconds);
    if (section.pooled) put_pool_blocks(out, section);
  } else if (section.role == TypeRole::relation) {
    put_runs<1>(out, section.rows);
    put_block(out, section.targets);
    put_block(out, section.source_order);
    put_block(out, section.target_order);
  }
  put_value_block(out, section, shapes.of(*section.type));
}

}  // namespace

void write_binary(const Outgoing& save, Sink sink) {
  const std::string head = Output::gather([&save](Output& text) {
    put_head(text, save, [](JsonBlock&) {}, [](JsonBlock&, const OutgoingSection&) {});
  });

  Checksum checksum;
  const auto summing_sink = [&](std::string_view bytes) {
    checksum.add(bytes);
    sink(bytes);
  };
  Output out(summing_sink);
  out.put(binary_mark);
  put_word(out, format_version);
  put_block(out, std::span(head));
  put_runs<0>(out, save.population.slots);
  put_block(out, save.population.doomed);
  Shapes shapes;
  for (const OutgoingSection& section : save.sections) put_section_blocks(out, section, shapes);
  out.flush();
  put_word(out, checksum.value());
  out.flush();
}

std::size_t rough_size(const Outgoing& save) {
  std::size_t bytes = save.population.slots.size_bytes();
  Shapes shapes;
  for (const OutgoingSection& section : save.sections) {
    bytes += section.rows.size_bytes() + section.targets.size_bytes() + section.pool_of.size() +
             (section.value_count() * shapes.of(*section.type).least_bytes);
  }
  return bytes;
}

}  // namespace tarn::detail::io
