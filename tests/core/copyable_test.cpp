// Which values can be copied, whatever their copy constructors declare.
#include <any>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <string>
#include <variant>
#include <vector>

#include <tarn/core/copyable.hpp>

namespace tarn::test::copyable {

using Items = std::vector<std::unique_ptr<int>>;
using Names = std::vector<std::string>;

struct Undefined;
struct Required {
  explicit Required(int /*number*/) {}
};

template <class List>
struct Bag {
  List list;
};
template <class List>
struct Derived : Bag<List> {
  int more = 0;
};
template <class List>
struct Crowded {
  Required first;
  std::optional<int> maybe;
  std::any anything;
  std::function<void()> callback;
  std::variant<int, std::string> either;
  std::shared_ptr<Undefined> opaque;
  char name[200];  // NOLINT(*-c-arrays)
  union {
    int whole;
    float real;
  };
  unsigned bits : 3;
  const List list;
};
template <class List>
struct Tree {
  std::vector<Tree> children;
  List list;
};

/// Whether the answer depends on the list, wherever that is.
template <template <class> class... Holders>
constexpr bool follow_their_list =
    ((is_copyable<Holders<Names>>::value && !is_copyable<Holders<Items>>::value) && ...);

template <class List>
using InMap = Bag<std::map<int, List>>;
template <class List>
using InQueue = Bag<std::queue<List>>;
template <class List>
using InArray = Bag<std::array<List, 2>>;
template <class List>
using InOptional = Bag<std::optional<Bag<List>>>;
template <class List>
using InVariant = Bag<std::vector<std::variant<int, List>>>;

static_assert(follow_their_list<std::type_identity_t, Bag, Derived, Tree>);
static_assert(follow_their_list<Crowded>);
static_assert(follow_their_list<InMap, InQueue, InArray>);
static_assert(follow_their_list<InOptional, InVariant>);

class Closed {
  Items items_;
};

}  // namespace tarn::test::copyable

template <>
struct tarn::is_copyable<tarn::test::copyable::Closed> : std::false_type {};

static_assert(!tarn::is_copyable<tarn::test::copyable::Bag<tarn::test::copyable::Closed>>::value);
