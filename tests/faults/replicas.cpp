#include "replicas.hpp"

#include <gtest/gtest.h>

#include "moves.hpp"

namespace tarn::test::faults {

Replicas::Replicas() {
  for (Ledger* ledger : {&mirror_, &client_}) {
    register_cast(*ledger);
    reflect<Score>(*ledger, "Score");
    reflect<Rank>(*ledger, "Rank");
    reflect<Badge>(*ledger, "Badge");
  }
}

void Replicas::follow(const Ledger& original, const Model& model, bool as_bytes) {
  const Patch made = diff(last_, original);
  const Patch patch = as_bytes ? read_patch(mirror_, write_patch(made)) : made;
  const TypeHashes wanted = hash_by_type(original);

  history_.step("follow", [&] { apply(mirror_, patch); });
  if (!patch.empty()) {
    ASSERT_TRUE(history_.undo());
    ASSERT_EQ(hash_by_type(mirror_), hash_by_type(last_));
    ASSERT_TRUE(history_.redo());
  }
  as_bytes ? mirror_.end_frame() : mirror_.shrink_to_fit();
  model.check(mirror_);
  ASSERT_EQ(hash_by_type(mirror_), wanted);
  ASSERT_TRUE(diff(mirror_, original).empty()) << diff(mirror_, original);

  particles_.push_back(client_.create(Health{1}, Team{2}));
  if (particles_.size() % 3 == 0) client_.destroy(particles_[particles_.size() / 2]);
  apply(client_, patch, handles_);
  client_.validate();
  ASSERT_EQ(handles_.size(), original.size());
  ASSERT_EQ(hash_by_type(client_, handles_), wanted);
  original.checkpoint(last_);
}

}  // namespace tarn::test::faults
