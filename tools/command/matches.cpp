#include "matches.hpp"

#include <tarn/core/error.hpp>
#include <tarn/inspect/expression.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/components.hpp>

#include "console/command_line.hpp"
#include "progress.hpp"

namespace command {

std::vector<tarn::Entity> find_matches(const tarn::Ledger& ledger, std::string_view query) try {
  const Progress progress("searching");
  std::vector<tarn::Entity> entities = tarn::by_id::all_entities(ledger);
  tarn::detail::inspect::keep_matches(ledger, query, entities);
  return entities;
} catch (const tarn::Error& error) {
  throw console::UsageError(tarn::detail::io::cause_of(error));
}

}  // namespace command
