// One random sequence of calls, made three ways: typed, by id on the same C++ types, and by id on
// run-time twins of them. Every result, error, hook and pool id must be the same.
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "fixture.hpp"
#include "support/values.hpp"

namespace tarn::test::model {

using by_id::Term;

constexpr ComponentId label{0};
constexpr ComponentId tint{1};
constexpr ComponentId mark{2};
constexpr ComponentId link{3};

/// A twin is laid out as its C++ type is, so the calls by id pass those for both.
struct Step {
  std::size_t call;
  Entity a;
  Entity b;
  Label text;
  Tint colour;
  std::array<Entity, 2> both{a, b};
};

void append(Label& value) { value.text += '+'; }
void darken(Tint& value) { value.shade = (value.shade + 1) % 3; }
void append_at(void* value) { append(*static_cast<Label*>(value)); }
void darken_at(void* value) { darken(*static_cast<Tint*>(value)); }

struct Call {
  void (*typed)(Ledger& l, const Step& s);
  void (*untyped)(Ledger& l, const Step& s);
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EITHER(typed, untyped)                                            \
  Call {                                                                  \
    [](Ledger& l, [[maybe_unused]] const Step& s) { typed; },             \
        [](Ledger& l, [[maybe_unused]] const Step& s) { by_id::untyped; } \
  }
#define BOTH(call)                                                   \
  Call {                                                             \
    [](Ledger& l, [[maybe_unused]] const Step& s) { call; }, nullptr \
  }

const std::array calls{
    EITHER(l.create(s.text, s.colour), create(l, {{{label, &s.text}, {tint, &s.colour}}})),
    EITHER(l.create_many(2, s.colour, s.text),
           create_many(l, 2, {{{tint, &s.colour}, {label, &s.text}}})),
    EITHER(l.set(s.a, s.text), set(l, s.a, label, &s.text)),
    EITHER(l.set(s.a, s.colour), set(l, s.a, tint, &s.colour)),
    EITHER(l.set(s.a, s.text, s.colour), set(l, s.a, {{{label, &s.text}, {tint, &s.colour}}})),
    EITHER(l.add<Mark>(s.a), add(l, s.a, mark)),
    EITHER((l.add<Label, Tint>(s.a)), add(l, s.a, std::array{label, tint})),
    EITHER(l.remove<Label>(s.a), remove(l, s.a, label)),
    EITHER((l.remove<Tint, Mark>(s.a)), remove(l, s.a, std::array{tint, mark})),
    EITHER(l.modify<Label>(s.a, append), modify(l, s.a, label, append_at)),
    EITHER(l.modify<Tint>(s.a, darken), modify(l, s.a, tint, darken_at)),
    EITHER(l.mark_changed<Label>(s.a), mark_changed(l, s.a, label)),
    EITHER(l.disable<Label>(s.a), disable(l, s.a, label)),
    EITHER(l.enable<Label>(s.a), enable(l, s.a, label)),
    EITHER(l.storage<Tint>().intern(s.a, s.colour), intern(l, s.a, tint, &s.colour)),
    EITHER(l.storage<Tint>().intern(s.both, s.colour), intern(l, s.both, tint, &s.colour)),
    EITHER(l.storage<Tint>().share(s.a, s.b), share(l, s.a, tint, s.b)),
    EITHER(l.storage<Tint>().share(s.both, s.text.owner), share(l, s.both, tint, s.text.owner)),
    EITHER(l.storage<Tint>().modify(s.both, darken), modify(l, s.both, tint, darken_at)),
    EITHER(l.storage<Tint>().set_shared(s.a, s.colour), set_shared(l, s.a, tint, &s.colour)),
    EITHER(l.storage<Tint>().modify_shared(s.a, darken), modify_shared(l, s.a, tint, darken_at)),
    EITHER(l.storage<Tint>().pin(l.storage<Tint>().pool(s.a)),
           pin(l, by_id::pool(l, s.a, tint).id, tint)),
    EITHER(l.storage<Tint>().unpin(l.storage<Tint>().pool(s.a)),
           unpin(l, by_id::pool(l, s.a, tint).id, tint)),
    EITHER(l.storage<Tint>().make_unique(), make_unique(l, tint)),
    EITHER(l.relation<Label>().add(s.a, s.b), add_link(l, s.a, link, s.b)),
    EITHER(l.relation<Label>().set(s.a, s.b, s.text), set_link(l, s.a, link, s.b, &s.text)),
    EITHER(l.relation<Label>().remove(s.a, s.b), remove_link(l, s.a, link, s.b)),
    EITHER(l.relation<Label>().remove(s.a), remove_links(l, s.a, link)),
    EITHER(l.instantiate(s.a, s.colour), instantiate(l, s.a, {{{tint, &s.colour}}})),
    BOTH(l.instantiate(s.a)),
    BOTH(l.destroy(s.a)),
    BOTH(l.destroy(s.both)),
    BOTH(l.shrink_to_fit()),
    BOTH(l.restore(l.checkpoint())),
};

#undef EITHER
#undef BOTH

enum class Way : std::uint8_t { typed, by_id, runtime };

class Side {
 public:
  Side(Way way, std::uint64_t seed) : way_(way) {
    const Inherit inheritance = seed % 2 == 0 ? Inherit::copy : Inherit::shared;
    const bool exclusive = seed % 3 == 0;
    if (way == Way::runtime) {
      by_id::register_component(ledger_, {.name = "Label", .layout = label_layout()});
      by_id::register_component(
          ledger_,
          {.name = "Tint", .layout = tint_layout(), .pooled = true, .inheritance = inheritance});
      by_id::register_component(ledger_, {.name = "Mark"});
      by_id::register_relation(ledger_,
                               {.name = "Label", .layout = label_layout(), .exclusive = exclusive});
    } else {
      reflect<Label>(ledger_, "Label");
      reflect<Tint>(ledger_, "Tint");
      reflect<Mark>(ledger_, "Mark");
      ledger_.register_component<Label>();
      ledger_.register_component<Tint>({.inheritance = inheritance});
      ledger_.register_component<Mark>();
      ledger_.register_relation<Label>({.exclusive = exclusive});
    }
    if (seed % 4 >= 2) watch();
  }

  void run(std::span<const Step> steps) {
    const auto all = [&] {
      for (const Step& step : steps) {
        const Call& call = calls.at(step.call);
        attempt([&] {
          (way_ == Way::typed || call.untyped == nullptr ? call.typed : call.untyped)(ledger_,
                                                                                      step);
        });
      }
    };
    if (steps.size() == 1) return all();
    attempt([&] { ledger_.defer(all); });
  }

  [[nodiscard]] std::vector<Entity> alive() const { return by_id::all_entities(ledger_); }

  /// What has been heard since the last call, then all that can be seen.
  std::string report() {
    ledger_.validate();
    for (const Entity entity : alive()) log_ += printed(ledger_, entity) + '\n';
    for (const ComponentId id : {label, tint, mark, link}) {
      for (const Entity holder : by_id::holders(ledger_, id)) log_ += to_string(holder);
    }
    way_ == Way::typed ? query_typed() : query_by_id();
    return std::exchange(log_, {});
  }

 private:
  void watch() {
    by_id::require(ledger_, mark, tint);
    for (const ComponentId id : {label, tint, link}) {
      for (const auto hook : {by_id::Hook::on_add, by_id::Hook::before_set, by_id::Hook::on_set,
                              by_id::Hook::on_remove}) {
        if (id == link && hook == by_id::Hook::before_set) continue;
        by_id::listen(ledger_, id, hook, [this, id, hook](const by_id::Event& event) {
          log_ += std::to_string(static_cast<int>(hook)) + ' ' + to_string(event.entity) +
                  by_id::type(ledger_, id)->to_text(event.value) + '\n';
        });
      }
    }
  }

  void attempt(FunctionRef<void()> call) {
    try {
      call();
    } catch (const Error& error) {
      log_ += "error " + std::to_string(static_cast<int>(error.code())) + '\n';
    }
  }

  void note(Entity entity, const Tint& colour, const Label* text) {
    log_ += '\n' + to_string(entity) + std::to_string(colour.shade) +
            (text != nullptr ? text->text : "-");
  }

  void query_typed() {
    const auto query =
        ledger_.query<const Tint, Optional<const Label>,
                      AnyOf<Related<Label>, With<Label, Without<Mark>>, Without<Label>>>();
    const auto body = [this](Entity entity, const Tint& colour, const Label* text) {
      note(entity, colour, text);
    };
    query.each(body);
    query.each_pool<Tint>([&](const Tint&, auto members) {
      log_ += std::to_string(members.count()) + '=' +
              std::to_string(query.in_pool<Tint>(members.pool()).count());
      members.each(body);
    });
  }

  void query_by_id() {
    const by_id::Query query(
        ledger_,
        {Term::read(tint), Term::optional_read(label),
         Term::any_of({link, Term::with({label, Term::without({mark})}), Term::without({label})})});
    const auto body = [this](Entity entity, std::span<void* const> values) {
      note(entity, *static_cast<const Tint*>(values[0]), static_cast<const Label*>(values[1]));
    };
    query.each(body);
    query.each_pool(
        tint,
        [&](PoolId pool, const void*, std::size_t count) {
          log_ += std::to_string(count) + '=' + std::to_string(query.in_pool(tint, pool).count());
        },
        body);
  }

  Way way_;
  std::string log_;
  Ledger ledger_;  // its remove hooks write to the log as it ends
};

/// Mostly alive, but null or stale now and then.
Entity pick(Dice& dice, const std::vector<Entity>& alive) {
  if (alive.empty() || dice.below(12) == 0)
    return dice.below(4) == 0 ? Entity{} : Entity(dice.below(8));
  return alive[dice.below(alive.size())];
}

Step random_step(Dice& dice, const std::vector<Entity>& alive) {
  const std::size_t destroy = calls.size() - 3;
  const Entity a = pick(dice, alive);
  return {.call = alive.size() > 12 ? destroy : dice.below(calls.size()),
          .a = a,
          .b = pick(dice, alive),
          .text = {dice.below(2) == 0 ? "short" : long_text(dice.number(3)), pick(dice, alive)},
          .colour = {dice.number(3), dice.below(4) == 0 ? a : Entity{}}};
}

TEST(TypedAndById, AgreeOnEveryStepOfARandomSequence) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Dice dice(seed);
    std::array sides{Side(Way::typed, seed), Side(Way::by_id, seed), Side(Way::runtime, seed)};
    for (int round = 0; round < 200; ++round) {
      const std::vector<Entity> alive = sides[0].alive();
      std::vector steps{random_step(dice, alive)};
      while (dice.below(3) == 0) steps.push_back(random_step(dice, alive));
      for (Side& side : sides) side.run(steps);

      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round) + ", call " +
                   std::to_string(steps[0].call));
      const std::string expected = sides[0].report();
      ASSERT_EQ(sides[1].report(), expected);
      ASSERT_EQ(sides[2].report(), expected);
    }
  }
}

}  // namespace tarn::test::model
