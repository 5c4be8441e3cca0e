// Hands readers_test.py the C stream itself, with no file in between.
#include <tarn/export.hpp>
#include <tarn/io/saves.hpp>

/// The ledger has gone by the time that the stream is read.
extern "C" void stream_of_save(const char* path, std::size_t batch_rows, ArrowArrayStream* out) {
  tarn::Ledger ledger;
  tarn::load(ledger, path, {.open_unknown_types = true});
  tarn::ArrowStream stream =
      tarn::to_arrow(ledger, tarn::by_id::all_entities(ledger), {.batch_rows = batch_rows});
  *out = *stream.get();
  stream.get()->release = nullptr;
}
