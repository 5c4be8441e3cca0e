#pragma once

#include "model.hpp"

namespace tarn::test::faults {

/// Ledgers that follow the model test's by patches alone.
class Replicas {
 public:
  Replicas();

  /// Brings them up to date, and fails the test unless they then hold the same.
  void follow(const Ledger& original, const Model& model, bool as_bytes);

 private:
  Checkpoint last_ = Ledger().checkpoint();
  Ledger mirror_;
  History history_{mirror_};
  /// It has entities of its own too.
  Ledger client_;
  HandleMap handles_;
  Entities particles_;
};

}  // namespace tarn::test::faults
