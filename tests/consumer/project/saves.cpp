#include <cstddef>
#include <cstdio>
#include <vector>

#include <tarn/io.hpp>

int main() {
  tarn::Ledger ledger;
  ledger.create_many(3);
  std::vector<std::byte> bytes;
  tarn::save(ledger, bytes, {.format = tarn::Format::json});
  tarn::merge(ledger, bytes);
  std::printf("entities=%zu\n", ledger.size());
}
