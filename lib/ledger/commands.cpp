#include <tarn/ledger/commands.hpp>

namespace tarn {

void Commands::apply(Ledger& ledger) {
  if (list_ != &own_) {
    detail::raise(ErrorCode::busy, {"the Commands of a system or of par_each are applied for it"});
  }
  detail::World& world = detail::LedgerAccess::world(ledger);
  world.queue.check_not_frozen("Commands::apply");
  detail::FirstError errors;
  own_.apply(world, errors);
  errors.rethrow();
}

void Commands::destroy(Entity entity) {
  run([entity](Ledger& ledger) { ledger.destroy(entity); });
}

void Commands::destroy_later(Entity entity) {
  run([entity](Ledger& ledger) { ledger.destroy_later(entity); });
}

void Commands::request_reset() {
  run([](Ledger& ledger) { ledger.request_reset(); });
}

void Commands::set_base(Entity entity, Entity base) {
  run([entity, base](Ledger& ledger) {
    if (ledger.alive(entity) && ledger.alive(base)) ledger.set_base(entity, base);
  });
}

void Commands::disable_tree(Entity root) {
  run(root, [](EntityRef target) { target.ledger().disable_tree(target); });
}

void Commands::enable_tree(Entity root) {
  run(root, [](EntityRef target) { target.ledger().enable_tree(target); });
}

void Commands::set_name(Entity entity, std::string name) {
  run(entity,
      [kept = std::move(name)](EntityRef target) mutable { target.set_name(std::move(kept)); });
}

}  // namespace tarn
