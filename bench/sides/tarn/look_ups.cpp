#include "sides/programs/look_ups.hpp"

#include <tarn/keys.hpp>

#include "sides/tarn/world.hpp"

template <>
struct tarn::index_for<tarn::bench::Ticket> {
  using type = UniqueKey<&bench::Ticket::number>;
};

namespace tarn::bench::with_tarn {
namespace {

struct Tickets {
  const Input& input;
  Ledger ledger;
  StorageRef<Ticket> tickets = ledger.storage<Ticket>();
  std::vector<Entity> entities = ledger.create_many(input.size);

  explicit Tickets(const Input& given) : input(given) {
    for (std::uint32_t i = 0; i < entities.size(); ++i)
      tickets.set(entities[i], {ticket_number(i, 0), i});
  }
  [[nodiscard]] std::uint64_t find_all(std::uint32_t round) const {
    std::uint64_t sum = 0;
    for (const std::uint32_t i : input.shuffled)
      sum += std::uint64_t{i} * tickets.find(ticket_number(i, round)).index();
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
    for (const std::uint32_t i : input.shuffled)
      tickets.set(entities[i], {ticket_number(i, round), i});
  }
  [[nodiscard]] std::uint64_t result() const { return find_all(round); }
};

/// With `churns`, one link is made anew before each run.
template <bool churns>
struct Propagate : World {
  using Nodes = Query<Position, const Velocity, Optional<FromParent<Position>>>;
  Nodes query =
      ledger.query<Position, const Velocity, Optional<FromParent<Position>>>().parents_first();
  std::vector<Entity> nodes = std::vector<Entity>(input.size);

  explicit Propagate(const Input& given) : World(given) {
    for (const std::uint32_t node : input.shuffled)
      nodes[node] = ledger.create(Position{}, offset_of(node));
    for (const std::uint32_t node : input.shuffled) {
      if (node != 0) ledger.relation<ChildOf>().add(nodes[node], nodes[parent_in_tree(node)]);
    }
    ledger.end_frame();
  }
  void run() {
    if (churns)
      ledger[nodes[1]].template remove_links<ChildOf>().template add_link<ChildOf>(nodes[0]);
    query.each([](Position& place, const Velocity& offset, const Position* parent) {
      place = placed(parent != nullptr ? *parent : Position{}, offset);
    });
  }
  [[nodiscard]] std::uint64_t result() const { return digest_all(positions.raw()); }
};

const Sides look_up_sides{
    repeated<FindTicket>("find_key", "tarn"),
    repeated<WriteTicket>("write_key", "tarn"),
    repeated<Propagate<false>>("propagate", "tarn"),
    repeated<Propagate<true>>("propagate", "relinked"),
};

}  // namespace
}  // namespace tarn::bench::with_tarn
