#include <cstdio>

#include <tarn/explorer.hpp>

int main() {
  tarn::Ledger ledger;
  tarn::Explorer explorer(ledger, {.port = 0});
  std::printf("%s answered=%zu\n", explorer.url().c_str(), explorer.poll());
}
