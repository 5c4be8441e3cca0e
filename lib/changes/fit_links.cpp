#include <array>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "fitting.hpp"
#include "state_view.hpp"

namespace tarn::detail::changes {
namespace {

/// Counts the links after a link, walking each list from its end only as far as it is asked.
class LaterLinks {
 public:
  LaterLinks(const Fitting& fitting, const LinkTable& links, End end) noexcept
      : fitting_(&fitting), links_(&links), end_(end) {}

  std::uint32_t of(std::uint32_t link) {
    const std::uint32_t owner = end_ == End::source ? links_->source(link) : links_->target(link);
    auto& [last, count] =
        walks_.try_emplace(owner, links_->chain(end_, owner).first, 0).first->second;
    while (!counts_.contains(link)) {
      last = links_->previous(end_, last);
      counts_.emplace(last, count);
      count += has_place(*fitting_, *links_, last) ? 1 : 0;
    }
    return counts_[link];
  }

 private:
  const Fitting* fitting_;
  const LinkTable* links_;
  End end_;
  boost::unordered_flat_map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> walks_;
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> counts_;
};

class LinkFitting : TypeFitting {
 public:
  explicit LinkFitting(const TypeFitting& parts)
      : TypeFitting(parts),
        relation_(*destination.column->as_relation()),
        links_(relation_.links()) {}

  void run() {
    fit_held(given.removed, own.removed, destination.listed);
    SparseIntSet changed;
    fit_held(given.changed, own.changed, changed);
    fit_added();
    if (relation_.policy().acyclic) check_acyclic();
  }

 private:
  [[noreturn]] void refuse(const Group& group, std::size_t at, std::string_view cause) const {
    raise_misfit({"the ", relation_.name(), " link from entity ", to_string(group.entities[at]),
                  " to ", to_string(group.targets[at]), cause});
  }
  [[nodiscard]] bool stays(std::uint32_t link) const noexcept {
    return link != no_link && !destination.listed.contains(link);
  }

  void fit_held(const Group& theirs, Group& ours, SparseIntSet& listed) {
    if (theirs.size() == 0) return;
    const bool is_kept = &theirs == &given.changed;
    const auto values = std::make_shared<ValueList>(own.type, theirs.size());
    for (std::size_t at = 0; at < theirs.size(); ++at) {
      const Entity from = ours.entities.push_back(fitting.before(theirs.entities[at]));
      const Entity to = ours.targets.emplace_back(fitting.before(theirs.targets[at]));
      const std::uint32_t link = links_.find(from.index(), to.index());
      if (!stays(link) || !listed.insert(link)) refuse(theirs, at, " is not there");
      if (is_kept && (fitting.is_dying(from.index()) || fitting.is_dying(to.index())))
        refuse(theirs, at, " loses an end");
      values->append(relation_.value_at(link));
      const bool moves = !is_kept || theirs.after.places[at].later != LinkPlace{}.later;
      ours.before.places.push_back(moves ? LinkPlace{{at_source_.of(link), at_target_.of(link)}}
                                         : LinkPlace{});
    }
    ours.before.values = values;
    ours.after.places = theirs.after.places;
  }

  void fit_added() {
    const Group& theirs = given.added;
    const bool is_exclusive = relation_.policy().exclusive;
    boost::unordered_flat_set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::size_t at = 0; at < theirs.size(); ++at) {
      const std::uint32_t from =
          own.added.entities.push_back(fitting.after(theirs.entities[at])).index();
      const std::uint32_t to =
          own.added.targets.emplace_back(fitting.after(theirs.targets[at])).index();
      if (stays(links_.find(from, to))) refuse(theirs, at, " is there already");
      if (!seen.emplace(from, is_exclusive ? 0 : to).second ||
          (is_exclusive && stays(links_.chain(End::source, from).first))) {
        refuse(theirs, at, " would be a second one");
      }
    }
    own.added.after.places = theirs.after.places;
  }

  /// Depth first from the new links, through the graph as it will be.
  void check_acyclic() const {
    boost::unordered_flat_map<std::uint32_t, std::vector<std::uint32_t>> new_targets;
    for (std::size_t at = 0; at < own.added.size(); ++at)
      new_targets[own.added.entities[at].index()].push_back(own.added.targets[at].index());
    boost::unordered_flat_map<std::uint32_t, bool> is_open;
    struct Visit {
      std::uint32_t index;
      bool is_over;
    };
    std::vector<Visit> visits;
    for (std::size_t at = 0; at < own.added.size(); ++at) {
      visits.push_back({own.added.entities[at].index(), false});
      while (!visits.empty()) {
        const Visit visit = visits.back();
        visits.pop_back();
        const auto [state, is_new] = is_open.try_emplace(visit.index, true);
        if (visit.is_over) state->second = false;
        if (!is_new && state->second) refuse(given.added, at, " leads into a cycle");
        if (!is_new) continue;
        visits.push_back({visit.index, true});
        links_.for_each(End::source, visit.index, [&](std::uint32_t link) {
          if (stays(link)) visits.push_back({links_.target(link), false});
        });
        if (const auto more = new_targets.find(visit.index); more != new_targets.end()) {
          for (const std::uint32_t to : more->second) visits.push_back({to, false});
        }
      }
    }
  }

  const RelationColumn& relation_;
  const LinkTable& links_;
  LaterLinks at_source_{fitting, links_, End::source};
  LaterLinks at_target_{fitting, links_, End::target};
};

}  // namespace

void fit_links(const TypeFitting& type) { LinkFitting(type).run(); }

bool has_place(const Fitting& fitting, const LinkTable& links, std::uint32_t link) {
  if (fitting.handles == nullptr && fitting.step_scope == nullptr) return true;
  const auto counts = [&fitting](std::uint32_t index) {
    const Entity entity = fitting.world.entities.at(index);
    return fitting.handles != nullptr ? bool(fitting.handles->remote(entity))
                                      : Focus(*fitting.step_scope).takes(entity);
  };
  return counts(links.source(link)) && counts(links.target(link));
}

}  // namespace tarn::detail::changes
