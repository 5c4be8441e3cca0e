// `diff` and `hash`, beside one pass over the bytes of the same values. A floor's `memcmp` is given
// two equal copies, so that it reads them to the end. The result of a side is the state that it
// saw.
#include <cstring>
#include <string>

#include <tarn/changes.hpp>
#include <tarn/io.hpp>
#include <tarn/io/checksum.hpp>

#include "sides/tarn/living.hpp"
#include "sides/tarn/world.hpp"

namespace tarn::bench {

/// As a `Position`, and reflected.
struct Place {
  float x, y, z;
};
BOOST_DESCRIBE_STRUCT(Place, (), (x, y, z))

namespace with_tarn {
namespace {

template <class... Ts>
std::string bytes_of_values(const Ledger& ledger) {
  std::string bytes;
  const auto add = [&bytes](const auto values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  };
  (add(ledger.storage<Ts>().raw().data()), ...);
  return bytes;
}

/// Two states, and the bytes of their values.
struct FewChanges : Populated<Position, Velocity> {
  Checkpoint before = ledger.checkpoint();

  explicit FewChanges(const Input& given) : Populated(given) {
    for (std::size_t at = 0; at < input.size / 100; ++at) {
      positions[entities[input.shuffled[at]]].y += 1;
      velocities[entities[input.shuffled[input.size - 1 - at]]].z += 1;
    }
  }
  [[nodiscard]] const Ledger& after() const { return ledger; }
  [[nodiscard]] std::string values() const { return bytes_of_values<Position, Velocity>(ledger); }
};

struct OneFrame : living::Frame<living::TarnWorld<living::Shape::plain>> {
  static constexpr bool evolves = false;
  Checkpoint before = after().checkpoint();

  explicit OneFrame(const Input& input) : Frame(input) { Frame::run(); }
  [[nodiscard]] const Ledger& after() const { return side().ledger(); }
  [[nodiscard]] std::string values() const {
    using namespace living;
    return bytes_of_values<Position, Velocity, Sprite, Health, Brain, Damage>(after());
  }
};

template <class States>
struct Diff : States {
  Patch patch;

  using States::States;
  void prepare() { patch = {}; }
  void run() { patch = diff(this->before, this->after()); }
  [[nodiscard]] std::uint64_t result() const {
    Ledger follower;
    follower.restore(this->before);
    apply(follower, patch);
    return hash(follower);
  }
};

template <class States>
struct Compare : States {
  std::string one = this->values();
  std::string other = one;
  int order = 1;

  using States::States;
  void run() { order = std::memcmp(one.data(), other.data(), one.size()); }
  [[nodiscard]] std::uint64_t result() const { return order == 0 ? hash(this->after()) : 0; }
};

struct Hash : FewChanges {
  std::uint64_t sum = 0;

  using FewChanges::FewChanges;
  void run() { sum = hash(ledger); }
  [[nodiscard]] std::uint64_t result() const { return sum; }
};

struct Xxh64 : FewChanges {
  std::string bytes = values();
  std::uint64_t sum = 0;

  using FewChanges::FewChanges;
  void run() {
    detail::io::Checksum checksum;
    checksum.add(bytes);
    sum = checksum.value();
  }
  [[nodiscard]] std::uint64_t result() const { return sum != 0 ? hash(ledger) : 0; }
};

/// Its generations differ from one entity to the next, which is the dearest case.
struct PatchBytes {
  Ledger ledger;
  Checkpoint before;
  std::vector<std::byte> bytes;

  explicit PatchBytes(const Input& input) {
    reflect<Place>(ledger, "Place");
    std::vector<Entity> entities = ledger.create_many(input.size, Place{});
    for (std::size_t at = 0; at < input.size; ++at) {
      for (std::uint32_t left = input.choice[at] % 4; left != 0; --left) {
        ledger.destroy(entities[at]);
        entities[at] = ledger.create(Place{});
      }
    }
    ledger.checkpoint(before);
    ledger.query<Place>().each([](Place& place) { place.x += 1; });
  }
  void run() { bytes = write_patch(diff(before, ledger)); }
  [[nodiscard]] std::uint64_t result() {
    ledger.restore(before);
    apply(ledger, read_patch(ledger, bytes));
    return hash(ledger);
  }
};

const Sides patch_sides{
    repeated<Diff<FewChanges>>("diff_few", "tarn"),
    repeated<Compare<FewChanges>>("diff_few", "floor"),
    repeated<Diff<OneFrame>>("diff_frame", "tarn"),
    repeated<Compare<OneFrame>>("diff_frame", "floor"),
    repeated<Hash>("hash", "tarn"),
    repeated<Xxh64>("hash", "floor"),
    once<PatchBytes>("bytes_patch", "tarn"),
};

}  // namespace
}  // namespace with_tarn
}  // namespace tarn::bench
