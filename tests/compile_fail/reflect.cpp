// Types that cannot be reflected. Without a macro, this is the nearest code that must compile.
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <tarn/reflect/describe.hpp>
#include <tarn/tarn.hpp>

namespace tarn::test::reflect_errors {

template <class T>
struct Holder {
  T field{};
  BOOST_DESCRIBE_CLASS(Holder, (), (field), (), ())
};

struct Undescribed {
  int number;
};

struct Shape {
  virtual ~Shape() = default;
};
BOOST_DESCRIBE_STRUCT(Shape, (), ())

struct Diamond : virtual Holder<int> {};
BOOST_DESCRIBE_STRUCT(Diamond, (Holder<int>), ())

void every_field_needs_a_kind(Ledger& ledger) {
  reflect<Holder<std::vector<std::uint8_t>>>(ledger, "A");
#ifdef UNSUPPORTED_FIELD
  // error: cannot reflect this type; describe a struct
  reflect<Holder<std::vector<std::multimap<int, int>>>>(ledger, "B");
#endif
#ifdef UNDESCRIBED_STRUCT
  // error: BOOST_DESCRIBE_STRUCT
  reflect<Undescribed>(ledger, "B");
#endif
#ifdef POINTER_THAT_WOULD_SLICE
  // error: tarn_describe
  reflect<Holder<std::unique_ptr<Shape>>>(ledger, "B");
#endif
#ifdef CONST_FIELD
  // error: a const field cannot be reflected
  reflect<Holder<const int>>(ledger, "B");
#endif
#ifdef VIRTUAL_BASE
  // error: a field of a virtual or private base
  reflect<Diamond>(ledger, "B");
#endif
}

}  // namespace tarn::test::reflect_errors
