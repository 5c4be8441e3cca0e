#include "sides/programs/look_ups.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/tarn.hpp>

namespace tarn::bench::by_hand {
namespace {

struct PlainTicket : Ticket {};

/// A plain component, and a map that is kept by hand.
struct Tickets {
  const Input& input;
  Ledger ledger;
  StorageRef<PlainTicket> tickets = ledger.storage<PlainTicket>();
  std::vector<Entity> entities = ledger.create_many(input.size);
  boost::unordered_flat_map<std::uint32_t, Entity> holders;

  explicit Tickets(const Input& given) : input(given) {
    for (std::uint32_t i = 0; i < entities.size(); ++i) {
      tickets.set(entities[i], {{ticket_number(i, 0), i}});
      holders.emplace(ticket_number(i, 0), entities[i]);
    }
  }
  [[nodiscard]] std::uint64_t find_all(std::uint32_t round) const {
    std::uint64_t sum = 0;
    for (const std::uint32_t i : input.shuffled) {
      const auto found = holders.find(ticket_number(i, round));
      sum += std::uint64_t{i} * (found != holders.end() ? found->second : Entity{}).index();
    }
    return sum;
  }
};

struct FindTicket : Tickets {
  using Tickets::Tickets;
  std::uint64_t sum = 0;
  void run() { sum = find_all(0); }
  [[nodiscard]] std::uint64_t result() const { return sum; }
};

struct WriteTicket : Tickets {
  using Tickets::Tickets;
  std::uint32_t round = 0;
  void run() {
    ++round;
    for (const std::uint32_t i : input.shuffled) {
      const Entity entity = entities[i];
      holders.erase(tickets.get(entity).number);
      holders.emplace(ticket_number(i, round), entity);
      tickets.set(entity, {{ticket_number(i, round), i}});
    }
  }
  [[nodiscard]] std::uint64_t result() const { return find_all(round); }
};

/// Arrays in the order of depth, with the index of each parent.
struct SortedTree {
  std::vector<Position> places;
  std::vector<Velocity> offsets;
  std::vector<std::uint32_t> parents;

  explicit SortedTree(const Input& input) : places(input.size) {
    for (std::size_t node = 0; node < input.size; ++node) {
      offsets.push_back(offset_of(node));
      parents.push_back(static_cast<std::uint32_t>(node != 0 ? parent_in_tree(node) : 0));
    }
  }
  void run() {
    places[0] = placed({}, offsets[0]);
    for (std::size_t node = 1; node < places.size(); ++node)
      places[node] = placed(places[parents[node]], offsets[node]);
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(places); }
};

const Sides look_up_sides{
    repeated<FindTicket>("find_key", "floor"),
    repeated<WriteTicket>("write_key", "floor"),
    repeated<SortedTree>("propagate", "floor"),
};

}  // namespace
}  // namespace tarn::bench::by_hand
