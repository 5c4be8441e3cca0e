// Saves in memory, beside a copy of the same bytes and Boost.JSON's parse of the same text. The
// result of every side is what its bytes load to.
#include <boost/json/parse.hpp>

#include <tarn/io.hpp>

#include "sides/tarn/world.hpp"

namespace tarn::bench {

BOOST_DESCRIBE_STRUCT(Position, (), (x, y, z))
BOOST_DESCRIBE_STRUCT(Velocity, (), (x, y, z))

namespace with_tarn {
namespace {

using Bytes = std::vector<std::byte>;

struct Described : World {
  explicit Described(const Input& given) : World(given) {
    reflect<Position>(ledger, "Position");
    reflect<Velocity>(ledger, "Velocity");
  }
};

std::uint64_t result_of(const Input& input, const Bytes& bytes) {
  Described loaded(input);
  load(loaded.ledger, bytes);
  return loaded.result();
}

template <Format format>
struct Save : Described {
  Bytes bytes;

  explicit Save(const Input& given) : Described(given) {
    for (std::size_t i = 0; i < input.size; ++i) {
      // With all their digits, as in a running game.
      const auto x = static_cast<float>(input.shuffled[i]);
      ledger.create(Position{x / 7, x / 11, x / 13}, Velocity{x / 17e3F, x / 19e3F, x / 23e3F});
    }
    run();
  }
  void run() { save(ledger, bytes, {format}); }
  [[nodiscard]] std::uint64_t result() const { return result_of(input, bytes); }
};

template <Format format>
struct SavedBytes {
  const Input& input;
  Bytes bytes;

  explicit SavedBytes(const Input& given) : input(given), bytes(Save<format>(given).bytes) {}
};

/// Over what the last run has left, as a quick load is.
template <Format format>
struct Load : SavedBytes<format> {
  Described target{this->input};

  using SavedBytes<format>::SavedBytes;
  void run() { load(target.ledger, this->bytes); }
  [[nodiscard]] std::uint64_t result() { return target.result(); }
};

/// Both types as a later version of the program has them.
template <class Earlier>
struct Grown {
  float x, y, z;
  float gained = 1;
  BOOST_DESCRIBE_CLASS(Grown, (), (x, y, z, gained), (), ())
};

struct LoadChanged : SavedBytes<Format::binary> {
  Ledger target;

  explicit LoadChanged(const Input& given) : SavedBytes(given) {
    reflect<Grown<Position>>(target, "Position");
    reflect<Grown<Velocity>>(target, "Velocity");
  }
  void run() { load(target, bytes); }
  [[nodiscard]] std::uint64_t result() const {
    Bytes again;
    save(target, again);
    return result_of(input, again);
  }
};

struct CopyBytes : SavedBytes<Format::binary> {
  Bytes copy = Bytes(bytes.size());

  using SavedBytes::SavedBytes;
  void run() { std::ranges::copy(bytes, copy.begin()); }
  [[nodiscard]] std::uint64_t result() const { return result_of(input, copy); }
};

struct ParseJson : SavedBytes<Format::json> {
  static constexpr std::size_t max_size = 2'000'000;  // its tree takes 500 bytes an entity
  std::size_t entities = 0;

  using SavedBytes::SavedBytes;
  void run() {
    const boost::json::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    entities = boost::json::parse(text).at("entities").as_array().size();
  }
  [[nodiscard]] std::uint64_t result() const {
    return result_of(input, bytes) - input.size + entities;
  }
};

const Sides save_sides{
    repeated<Save<Format::binary>>("save_binary", "tarn"),
    repeated<CopyBytes>("save_binary", "copy"),
    repeated<Load<Format::binary>>("load_binary", "tarn"),
    repeated<CopyBytes>("load_binary", "copy"),
    repeated<LoadChanged>("load_changed", "tarn"),
    repeated<Load<Format::binary>>("load_changed", "unchanged"),
    repeated<Save<Format::json>>("save_json", "tarn"),
    repeated<ParseJson>("save_json", "parse"),
    repeated<Load<Format::json>>("load_json", "tarn"),
    repeated<ParseJson>("load_json", "parse"),
};

}  // namespace
}  // namespace with_tarn
}  // namespace tarn::bench
