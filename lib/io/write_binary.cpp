#include <algorithm>
#include <array>

#include <tarn/io/checksum.hpp>

#include "bytes.hpp"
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

/// How many numbers from the first on are each `step` more than the last.
template <std::uint32_t step, class T>
std::uint32_t run_length(std::span<const T> numbers) noexcept {
  const auto run = numbers.first(std::min<std::size_t>(longest_run, numbers.size()));
  const auto first = static_cast<std::uint32_t>(run[0]);
  const auto strays = [&](std::uint32_t place) {
    return static_cast<std::uint32_t>(run[place]) ^ (first + (step * place));
  };
  if (run.size() == longest_run && strays(longest_run - 1) == 0) {
    std::uint32_t any = 0;
    for (std::uint32_t place = 0; place < longest_run; ++place) any |= strays(place);
    if (any == 0) return longest_run;
  }
  std::uint32_t count = 1;
  while (count < run.size() && strays(count) == 0) ++count;
  return count;
}

/// As runs, if that takes under `most_bytes`. Returns whether it does.
template <std::uint32_t step, class T>
bool try_runs(Output& out, std::span<const T> numbers, std::size_t most_bytes) {
  std::size_t bytes = 0;
  for (auto rest = numbers; !rest.empty() && bytes < most_bytes; bytes += 8) {
    rest = rest.subspan(run_length<step>(rest));
  }
  if (bytes >= most_bytes) return false;
  put_word(out, block_of_runs | bytes);
  for (std::size_t count = 0; !numbers.empty(); numbers = numbers.subspan(count)) {
    count = run_length<step>(numbers);
    put_word(out, static_cast<std::uint32_t>(numbers[0]) | (std::uint64_t{count} << 32U));
  }
  return true;
}

template <std::uint32_t step, class T>
void put_runs(Output& out, std::span<const T> numbers) {
  if (!try_runs<step>(out, numbers, numbers.size_bytes() / 2)) put_block(out, numbers);
}

void put_bits(Output& out, std::span<const std::uint32_t> numbers, unsigned width) {
  const std::size_t bytes = ((numbers.size() * width) + 7) / 8;
  if (try_runs<0>(out, numbers, bytes / 2)) return;
  put_word(out, bytes);
  std::uint64_t word = 0;
  unsigned filled = 0;
  for (const std::uint64_t number : numbers) {
    word |= number << filled;
    filled += width;
    if (filled < 64) continue;
    put_word(out, word);
    filled -= 64;
    word = number >> (width - filled);
  }
  if (filled != 0) put_word(out, word);
}

void put_pool_blocks(Output& out, const Section& section) {
  const PoolLayout& layout = section.layout;
  using Words = std::array<std::uint32_t, 3>;
  put_word(out, layout.pools.size() * sizeof(Words));
  for (const auto [index, serial, state] : layout.pools) {
    const Words words{index, serial, static_cast<std::uint32_t>(state)};
    out.put(chars_at(words.data(), sizeof words));
  }
  end_block(out);
  put_block<std::uint32_t>(out, layout.vacant);

  put_bits(out, section.pool_of, pool_index_bits(layout));
}

void put_value_block(Output& out, const OutgoingSection& section, const Shape& shape) {
  const std::size_t count = is_blank(*section.type) ? 0 : section.value_count();
  const std::size_t bytes = section.extent.bytes;
  put_word(out, bytes);
  if (shape.flat && section.first_value != nullptr) {
    out.put(chars_at(section.first_value, bytes));
  } else {
    const std::size_t start = out.size();
    for (std::size_t at = 0; at < count; ++at) pack(out, shape, section.value(at));
    if (out.size() - start != bytes) {
      raise(ErrorCode::invalid_argument,
            {"cannot save ", section.name,
             ": a function of saved_as gives another result each time"});
    }
  }
  end_block(out);
}

void put_section_blocks(Output& out, const OutgoingSection& section) {
  if (section.role == TypeRole::component) {
    put_runs<1>(out, section.rows);
    put_runs<1>(out, section.disabled);
    put_runs<1>(out, section.timed);
    put_block(out, section.seconds);
    if (section.pooled) put_pool_blocks(out, section);
  } else if (section.role == TypeRole::relation) {
    put_runs<1>(out, section.rows);
    put_runs<0>(out, section.targets);
    put_block(out, section.source_order);
    put_block(out, section.target_order);
  }
  put_value_block(out, section, *section.shape);
}

std::string head_of(const Outgoing& save) {
  return Output::gather([&save](Output& text) {
    put_head(text, save, [](JsonBlock&) {}, [](JsonBlock&, const OutgoingSection&) {});
  });
}

}  // namespace

void write_binary(const Outgoing& save, Sink sink) {
  const std::string head = head_of(save);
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
  for (const OutgoingSection& section : save.sections) put_section_blocks(out, section);
  out.flush();
  put_word(out, checksum.value());
  out.flush();
}

std::size_t least_size(const Outgoing& save) noexcept {
  std::size_t bytes = 0;
  for (const OutgoingSection& section : save.sections) bytes += section.extent.bytes;
  return bytes;
}

std::optional<std::size_t> room_to_write(const Outgoing& save) {
  constexpr std::size_t frames = 160;  // the sizes and padding of some blocks
  const auto needs_more = [](const Type& type) {
    return type.kind() == Kind::stand_in || is_keyed(type.kind());
  };
  std::size_t bytes = least_size(save) + head_of(save).size() + frames +
                      save.population.slots.size_bytes() + save.population.doomed.size_bytes();
  for (const OutgoingSection& one : save.sections) {
    if (any_type_in(*one.type, needs_more)) return std::nullopt;
    const std::size_t numbers = one.rows.size() + one.disabled.size() + (3 * one.timed.size()) +
                                (3 * one.targets.size()) + (3 * one.layout.pools.size()) +
                                one.layout.vacant.size();
    bytes += frames + (4 * numbers) + (one.pool_of.size() * pool_index_bits(one.layout) / 8);
  }
  return bytes;
}

}  // namespace tarn::detail::io
