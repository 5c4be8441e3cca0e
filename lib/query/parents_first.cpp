#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/query/ordering.hpp>

namespace tarn::detail {
namespace {

/// How far entities are below their roots. It climbs from each parent only once.
class Depths {
 public:
  explicit Depths(const LinkTable& links) noexcept : links_(&links) {}

  std::uint32_t of(std::uint32_t id) {
    std::uint32_t depth = 0;
    while ((id = links_->sole_target(id)) != Entity::null_index) {
      if (const auto found = of_children_.find(id); found != of_children_.end()) {
        depth = found->second;
        break;
      }
      climbed_.push_back(id);
    }
    for (; !climbed_.empty(); climbed_.pop_back()) of_children_.emplace(climbed_.back(), ++depth);
    return depth;
  }

 private:
  const LinkTable* links_;
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> of_children_;
  std::vector<std::uint32_t> climbed_;
};

class DepthRule final : public SortRule {
 public:
  DepthRule(std::span<const Term> query_terms, const TypeKey& relation)
      : SortRule(query_terms, {}), relation_(&relation) {}

  void sort(const World& world, Ranking& ranking) const override {
    std::vector<std::uint64_t> numbers(ranking.size());
    if (const Column* column = world.types.find(*relation_)) {
      Depths depths(column->as_relation()->tree_links());
      for (std::size_t at = 0; at < numbers.size(); ++at) numbers[at] = depths.of(ranking.id(at));
    }
    ranking.sort(numbers);
  }
  [[nodiscard]] std::uint64_t version(const World& world) const noexcept override {
    const Column* column = world.types.find(*relation_);
    return column != nullptr ? column->as_relation()->links().version() : 0;
  }

 private:
  const TypeKey* relation_;
};

}  // namespace

Selection parents_first(const Selection& source, std::span<const Term> terms,
                        const TypeKey& relation) {
  return ordered(source, std::make_shared<DepthRule>(terms, relation), &relation);
}

}  // namespace tarn::detail
