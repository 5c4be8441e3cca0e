// Saves from the destructor of a global, after a first save in main.
#include <cstdlib>
#include <string>
#include <vector>

#include <tarn/io.hpp>

namespace {

struct Name {
  std::vector<std::string> parts;
};
BOOST_DESCRIBE_STRUCT(Name, (), (parts))

// A destructor cannot end the program itself: in WebAssembly that is an exception.
int verdict = EXIT_FAILURE;
[[maybe_unused]] const int ends_with_verdict = std::atexit([] { std::_Exit(verdict); });

struct Game {
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() {
    // Whatever has been freed by now is written over.
    const std::vector<std::string> litter(1000, std::string(400, 'x'));
    tarn::Ledger again;
    tarn::reflect<Name>(again, "Name");
    tarn::load(again, bytes());
    if (bytes() == autosave && again.size() == 2) verdict = EXIT_SUCCESS;
  }

  [[nodiscard]] std::vector<std::byte> bytes() const {
    std::vector<std::byte> saved;
    tarn::save(ledger, saved);
    return saved;
  }

  tarn::Ledger ledger;
  std::vector<std::byte> autosave;
} game;

}  // namespace

int main() {
  tarn::reflect<Name>(game.ledger, "Name");
  game.ledger.relation<tarn::ChildOf>().add(game.ledger.create(Name{{"Ada"}}),
                                            game.ledger.create(tarn::Disabled{}));
  game.autosave = game.bytes();
  return EXIT_FAILURE;  // unless the destructor says otherwise
}
