#include <array>
#include <cstdint>

#include <tarn/io/checksum.hpp>

#include "bytes.hpp"
#include "incoming.hpp"
#include "unpacker.hpp"

namespace tarn::detail::io {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

template <class T>
std::span<const T> numbers_at(std::string_view bytes) noexcept {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

std::vector<std::uint32_t> from_bits(std::string_view bytes, std::size_t count, unsigned width) {
  std::vector<std::uint32_t> numbers(count);
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  for (std::size_t at = 0, bit = 0; width != 0 && at < count; ++at, bit += width) {
    // At the end this reads into the next block or the checksum, whose bits the mask drops.
    const auto word = read_as<std::uint64_t>(bytes.data() + (bit / 8));
    numbers[at] = static_cast<std::uint32_t>((word >> (bit % 8)) & mask);
  }
  return numbers;
}

class BinarySaveReader {
 public:
  /// Checks the version and the checksum.
  BinarySaveReader(const Intake& intake, std::string_view bytes) : intake_(&intake) {
    if (bytes.size() < 3 * word_bytes) fail("it is cut short");
    if (!bytes.starts_with(binary_mark)) fail("it is damaged, as if it had been copied as text");
    version_ = read_as<std::uint64_t>(&bytes[word_bytes]);
    check_version(version_, [&] { return intake.name; });
    const std::string_view body = bytes.substr(0, bytes.size() - word_bytes);
    Checksum checksum;
    checksum.add(body);
    if (checksum.value() != read_as<std::uint64_t>(&bytes[body.size()])) {
      fail("its checksum is wrong: it is damaged or cut short");
    }
    rest_ = body.substr(2 * word_bytes);
  }

  /// `flags` are in its size.
  std::string_view take_block(std::uint64_t flags = 0) {
    const std::size_t room = (rest_.size() / word_bytes) * word_bytes;
    const std::uint64_t size = room != 0 ? read_as<std::uint64_t>(rest_.data()) & ~flags : 0;
    if (room == 0 || size > room - word_bytes) fail("a block is longer than the rest of the file");
    const std::string_view block = rest_.substr(word_bytes, static_cast<std::size_t>(size));
    rest_.remove_prefix(word_bytes + ((block.size() + word_bytes - 1) / word_bytes * word_bytes));
    return block;
  }

  template <class T>
  std::span<const T> take_numbers(std::uint64_t flags = 0) {
    const std::string_view block = take_block(flags);
    if (block.size() % sizeof(T) != 0) fail("a block ends inside a number");
    return numbers_at<T>(block);
  }

  /// Numbers that may come as runs, in which each is `step` more than the last.
  template <std::uint32_t step, class T>
  Numbers<T> take_runs() {
    if (!runs_come_next()) return take_numbers<T>();
    const auto runs = take_numbers<std::array<std::uint32_t, 2>>(block_of_runs);
    std::uint64_t total = 0;
    for (const auto [first, count] : runs) {
      if (count == 0 || count > longest_run) fail("a run must have from 1 to 256 numbers");
      total += count;
    }
    intake_->reading.claim([this] { return intake_->name; }, total, sizeof(T));
    std::vector<T> numbers;
    numbers.reserve(static_cast<std::size_t>(total));
    std::array<T, longest_run> run{};
    std::uint64_t next = 0;
    bool rises = step != 0;
    for (const auto [first, count] : runs) {
      for (std::uint32_t at = 0; at < count; ++at) run[at] = static_cast<T>(first + (step * at));
      numbers.insert(numbers.end(), run.begin(), run.begin() + count);
      rises = rises && first >= std::exchange(next, std::uint64_t{first} + count) &&
              next <= Entity::null_index;
    }
    Numbers<T> all(std::move(numbers));
    all.known_to_rise = rises;
    return all;
  }

  bool read_rows(JsonValue json, Section& section) {
    if (section.type == nullptr) json.fail(R"("type" is missing)");
    if (section.role == TypeRole::component) {
      section.rows = take_runs<1, std::uint32_t>();
      section.disabled = take_runs<1, std::uint32_t>();
      section.timed = take_runs<1, std::uint32_t>();
      section.seconds = take_numbers<double>();
      if (section.pooled) read_pools(section);
    } else if (section.role == TypeRole::relation) {
      section.rows = take_runs<1, std::uint32_t>();
      section.targets = take_runs<0, std::uint32_t>();
      section.source_order = take_numbers<std::uint32_t>();
      section.target_order = take_numbers<std::uint32_t>();
    }
    values_ = take_block();
    return section.value_count() != 0;
  }

  void read_values(JsonValue json, IncomingSection& section) {
    const Type& type = *section.target.type;
    const std::size_t count = section.value_count();
    Conversion& conversion = conversions_.of(*section.type, &type);
    Unpacker unpacker(intake_->reading, values_, json);
    unpacker.expect(conversion, count);

    const bool will_change = intake_->arrival == Arrival::merge && type.holds_entities();
    if (conversion.step() == Conversion::Step::copy && !will_change &&
        values_.size() == std::uint64_t{count} * type.size() &&
        is_aligned(values_.data(), type.alignment())) {
      section.values = StagedValues::borrowed(type, values_.data());
      return;
    }
    section.values = StagedValues(type, count);
    unpacker.unpack_all(conversion, section.values, count);
    unpacker.finish();
  }

  void finish() const {
    if (!rest_.empty()) fail("there are bytes after its last block");
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const { raise_bad_file(intake_->name, cause); }

  [[nodiscard]] bool runs_come_next() const noexcept {
    return rest_.size() >= word_bytes && read_as<std::uint64_t>(rest_.data()) >= block_of_runs;
  }

  void read_pools(Section& section) {
    const auto words = take_numbers<std::uint32_t>();
    if (words.size() % 3 != 0) fail("a block ends inside a pool");
    for (std::size_t at = 0; at < words.size(); at += 3) {
      const std::uint32_t state = words[at + 2];
      if (state == 0 || state > static_cast<std::uint32_t>(PoolState::pinned)) {
        fail("a pool has an unknown state");
      }
      section.layout.pools.push_back({words[at], words[at + 1], static_cast<PoolState>(state)});
    }
    const auto vacant = take_numbers<std::uint32_t>();
    section.layout.vacant.assign(vacant.begin(), vacant.end());

    section.pool_of = take_pool_indices(section.rows.size(), pool_index_bits(section.layout));
    if (section.pool_of.size() != section.rows.size())
      fail("each row of a pooled type needs its pool");
  }

  Indices take_pool_indices(std::size_t rows, unsigned width) {
    if (runs_come_next()) return take_runs<0, std::uint32_t>();
    const std::string_view bytes = take_block();
    if (version_ == 1 && rows != 0)
      width = 8 * static_cast<unsigned>(std::min<std::size_t>(bytes.size() / rows, 4));
    if (bytes.size() != ((std::uint64_t{rows} * width) + 7) / 8)
      fail("each row of a pooled type needs its pool");
    return from_bits(bytes, rows, width);
  }

  const Intake* intake_;
  std::string_view rest_;
  std::string_view values_;  // of the last section
  std::uint64_t version_ = 0;
  Conversions conversions_;
};

}  // namespace

Incoming read_binary(const Intake& intake, std::string_view bytes) {
  BinarySaveReader reader(intake, bytes);
  const auto name = [&intake] { return intake.name; };
  const JsonDocument document(reader.take_block(), Where(name), intake.reading.limits());
  Incoming file;
  HeadReader head(intake, document.root(), file);
  file.population.slots = reader.take_runs<0, std::int32_t>();
  file.population.doomed = reader.take_numbers<Entity>();
  head.read_sections(
      [&](JsonValue json, IncomingSection& section) { return reader.read_rows(json, section); },
      [&](JsonValue json, IncomingSection& section) { reader.read_values(json, section); });
  reader.finish();
  return file;
}

}  // namespace tarn::detail::io
