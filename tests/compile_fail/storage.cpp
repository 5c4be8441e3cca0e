// Misuses of the storages. Without a macro, this is the nearest code that must compile.
#include <functional>
#include <string>
#include <vector>

#include <tarn/storage/component.hpp>
#include <tarn/storage/pooled_component.hpp>

namespace tarn::test::storage_errors {

struct Greeter {
  Entity owner;
  void on_create(Entity entity) { owner = entity; }
};

struct Closer {
  bool open = true;
  void on_destroy() { open = false; }
};

void member_hooks_need_a_plain_storage() {
  const Component<Greeter> greeters;
  const Component<Closer> closers;
#ifdef POOLED_TYPE_WITH_ON_CREATE
  // error: cannot have on_create or on_destroy; use its constructor and destructor
  const PooledComponent<Greeter> pooled;
#endif
#ifdef POOLED_TYPE_WITH_ON_DESTROY
  // error: cannot have on_create or on_destroy; use its constructor and destructor
  const PooledComponent<Closer> pooled;
#endif
}

struct Callback {
  std::function<void()> run;
};

void only_calls_that_compare_need_equality(Entity a, Entity b) {
  PooledComponent<Callback> callbacks;
  callbacks.set(a, Callback{});
  callbacks.share(b, a);
  callbacks.modify(a, [](Callback& callback) { callback.run = nullptr; });
  callbacks.set_shared(b, Callback{});
  callbacks.shrink_to_fit();
  callbacks.validate();
#ifdef INTERN_OF_AN_INCOMPARABLE_TYPE
  // error: an operator== and a std::hash or hash_value
  callbacks.intern(a, Callback{});
#endif
#ifdef FIND_POOL_OF_AN_INCOMPARABLE_TYPE
  // error: an operator== and a std::hash or hash_value
  static_cast<void>(callbacks.find_pool(Callback{}));
#endif
#ifdef MAKE_UNIQUE_OF_AN_INCOMPARABLE_TYPE
  // error: an operator== and a std::hash or hash_value
  callbacks.make_unique();
#endif
#ifdef ALL_THREE_CALLS_GIVE_ONE_ERROR
  // error: an operator== and a std::hash or hash_value
  callbacks.intern(a, Callback{});
  static_cast<void>(callbacks.find_pool(Callback{}));
  callbacks.make_unique();
#endif
#ifdef DEDUP_ON_WRITE_OF_AN_INCOMPARABLE_TYPE
  // error: an operator== and a std::hash or hash_value
  PooledComponent<Callback, Dedup::on_write>().set(a, Callback{});
#endif
}

template <class Item>
struct Menu {
  std::string title;
  std::vector<Item> items;
};

class Unhashed {
 public:
  bool operator==(const Unhashed&) const = default;

 private:
  std::string secret_;
};

void every_part_of_a_value_must_be_comparable() {
  PooledComponent<Menu<std::string>>().make_unique();
#ifdef INCOMPARABLE_TYPE_INSIDE_A_VECTOR
  // error: the member of it that is not plain data
  PooledComponent<Menu<Callback>>().make_unique();
#endif
#ifdef CLASS_WITH_EQUALITY_BUT_NO_HASH
  // error: an operator== and a std::hash or hash_value
  PooledComponent<Unhashed>().make_unique();
#endif
}

}  // namespace tarn::test::storage_errors
