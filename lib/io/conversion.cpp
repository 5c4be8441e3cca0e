#include "conversion.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include <tarn/io/text.hpp>
#include <tarn/reflect/descriptions.hpp>
#include <tarn/reflect/numbers.hpp>

#include "bytes.hpp"

namespace tarn::detail::io {
namespace {

bool is_list(Kind kind) noexcept {
  return kind == Kind::array || kind == Kind::vector || kind == Kind::set;
}

const Type& item_of(const Type& list) {
  return list.kind() == Kind::set ? list.key() : list.element();
}

/// Whether they differ only in size or in their parts.
bool is_alike(const Type& a, const Type& b) noexcept {
  if (is_number(a.kind()) && is_number(b.kind()))
    return is_integer(a.kind()) == is_integer(b.kind());
  return a.kind() == b.kind() && (is_sequence(a.kind()) || is_keyed(a.kind()));
}

template <class From, class To>
bool convert_number(const void* saved, void* value) noexcept {
  const std::optional<To> number = fitted<To>(read_as<From>(saved));
  if (number) std::memcpy(value, &*number, sizeof(To));
  return number.has_value();
}

bool copy_flag(const void* saved, void* value) noexcept {
  const auto byte = read_as<unsigned char>(saved);
  *static_cast<bool*>(value) = byte != 0;
  return byte <= 1;
}

auto number_converter(Kind from, Kind to) noexcept {
  return with_number(from, [to]<class From>(From) {
    return with_number(to, []<class To>(To) { return &convert_number<From, To>; });
  });
}

std::optional<std::int64_t> product(std::int64_t a, std::int64_t positive) noexcept {
  using Range = std::numeric_limits<std::int64_t>;
  if (a > Range::max() / positive || a < Range::min() / positive) return std::nullopt;
  return a * positive;
}

/// Whole ticks stay exact. A float is rounded to the nearest tick.
bool convert_ticks(const Type& from, const void* saved, const Type& to, void* value) {
  const auto [a, b] = from.unit().value_or(TimeUnit{});
  const auto [c, d] = to.unit().value_or(TimeUnit{});
  const auto times = product(a / std::gcd(a, c), d / std::gcd(b, d));
  const auto over = product(c / std::gcd(a, c), b / std::gcd(b, d));
  if (!times || !over) return false;
  if (is_integer(from.kind()) && is_integer(to.kind())) {
    std::int64_t ticks = 0;
    if (!number_converter(from.kind(), Kind::int64)(saved, &ticks) || ticks % *over != 0)
      return false;
    const auto scaled = product(ticks / *over, *times);
    return scaled && number_converter(Kind::int64, to.kind())(&*scaled, value);
  }
  double ticks = 0;
  number_converter(from.kind(), Kind::float64)(saved, &ticks);
  ticks = ticks * static_cast<double>(*times) / static_cast<double>(*over);
  if (is_integer(to.kind())) ticks = std::round(ticks);
  return number_converter(Kind::float64, to.kind())(&ticks, value);
}

[[noreturn]] void refuse_number(Where where, const Type& from, const void* saved, const Type& to) {
  const std::string wanted = with_number(to.kind(), [&to]<class To>(To) -> std::string {
    using Range = std::numeric_limits<To>;
    if (!Range::is_integer)
      return "a number that fits a " + std::to_string(8 * to.size()) + "-bit float";
    return "a whole number from " + std::to_string(Range::min()) + " to " +
           std::to_string(Range::max());
  });
  raise_bad_file(where(), "expected " + wanted + (to.unit() ? " in its unit" : "") +
                              ", but found " + from.to_text(saved));
}

}  // namespace

Conversion& Conversions::of(const Type& saved, const Type* target) {
  return known_.try_emplace({&saved, target}, *this, shapes.of(saved), target).first->second;
}

void Conversion::work_out() {
  parts.clear();
  weight = std::max(from->leaves, to != nullptr ? all_->shapes.of(*to).weight : 1);
  step_ = choose_step();
}

Conversion::Step Conversion::choose_step() {
  if (to == nullptr) return Step::skip;
  const Type& saved = *from->type;
  const Kind was = saved.kind();
  const Kind is = to->kind();
  if (from->flat && all_->shapes.of(*to).flat && same_shape(saved, *to)) return Step::copy;
  if (is == Kind::stand_in) {
    return with_part(Step::stand_in, was == is ? saved.element() : saved, to->element());
  }
  if (is == Kind::optional) {
    return was == is ? with_part(Step::elements, saved.element(), to->element())
                     : with_part(Step::wrap, saved, to->element());
  }
  if (was == Kind::optional) return with_part(Step::unwrap, saved.element(), *to);
  if (saved.evolution().version != to->evolution().version && is == Kind::structure) {
    const Type* earlier = to->evolution().earlier;
    const bool can = earlier != nullptr && saved.evolution().version < to->evolution().version;
    return can ? with_part(Step::upgrade, saved, *earlier) : Step::refuse;
  }
  if (is_number(was) && is_number(is)) {
    const bool same_unit = !saved.unit() || !to->unit() || saved.unit() == to->unit();
    if (same_unit) convert_number_ = number_converter(was, is);
    return Step::scalar;
  }
  if (is_list(was)) return match_list();
  if (was != is)
    return was <= Kind::enumeration || was == Kind::opaque ? Step::retype : Step::refuse;
  return match_parts();
}

/// For two types of one kind.
Conversion::Step Conversion::match_parts() {
  const Type& saved = *from->type;
  switch (to->kind()) {
    case Kind::enumeration:
      enumerators_.clear();
      for (const Enumerator& one : saved.enumerators()) {
        enumerators_.push_back(find_exactly(*to, to->enumerators(), one.name));
      }
      return Step::scalar;
    case Kind::structure:
      return match_fields();
    case Kind::variant:
      return match_alternatives();
    case Kind::map:
      with_part(Step::entries, saved.key(), to->key());
      return with_part(Step::entries, saved.element(), to->element());
    case Kind::opaque:
      return Step::retype;
    default:
      return Step::same_scalar;
  }
}

Conversion::Step Conversion::with_part(Step step, const Type& saved, const Type& target) {
  parts.push_back({&all_->of(saved, &target)});
  return step;
}

Conversion::Step Conversion::match_list() {
  const Type& item = item_of(*from->type);
  if (is_list(to->kind())) {
    return with_part(to->kind() == Kind::set ? Step::entries : Step::elements, item, item_of(*to));
  }
  for (const Field& field : to->fields()) with_part(Step::positions, item, *field.type);
  return to->kind() == Kind::structure ? Step::positions : Step::refuse;
}

/// A field goes first by its base and its name, then by its name, and then by a former one. Each of
/// the ledger's takes one.
Conversion::Step Conversion::match_fields() {
  const Type& saved = *from->type;
  const std::size_t count = to->fields().size();
  std::vector<std::size_t> places(saved.fields().size(), count);
  std::vector<bool> taken(count);
  const auto match = [&](const auto& name_in_ledger, const auto& name_in_file) {
    std::map<std::string, std::size_t, std::less<>> free;
    for (std::size_t place = 0; place < count; ++place) {
      if (!taken[place]) free.emplace(name_in_ledger(*to, place), place);
    }
    for (std::size_t at = 0; at < places.size(); ++at) {
      const auto found = places[at] == count ? free.find(name_in_file(saved, at)) : free.end();
      if (found == free.end()) continue;
      taken[places[at] = found->second] = true;
      free.erase(found);
    }
  };
  const auto name = [](const Type& type, std::size_t at) { return type.fields()[at].name; };
  const auto full_name = [&](const Type& type, std::size_t at) {
    const std::string& base = internals(type).bases[at];
    return base.empty() ? name(type, at) : base + "::" + name(type, at);
  };
  match(full_name, full_name);
  match(name, name);
  match(name, [this](const Type& type, std::size_t at) {
    const Field* now = find_exactly(*to, to->fields(), type.fields()[at].name);
    return now != nullptr ? now->name : std::string();
  });
  for (std::size_t at = 0; at < places.size(); ++at) {
    const bool is_kept = places[at] != count;
    skips_fields_ |= !is_kept;
    parts.push_back(
        {&all_->of(*saved.fields()[at].type, is_kept ? to->fields()[places[at]].type : nullptr),
         places[at]});
  }
  return Step::fields;
}

/// One that is named after its parts, such as "int64", may have become "int32" in its place.
Conversion::Step Conversion::match_alternatives() {
  const std::span<const Field> old = from->type->alternatives();
  const std::span<const Field> now = to->alternatives();
  for (const Field& saved : old) {
    auto found = std::ranges::find(now, saved.name, &Field::name);
    if (found == now.end()) {
      found = std::ranges::find_if(now, [&saved](const Field& one) {
        return std::ranges::count(one.type->evolution().former_names, saved.name) != 0;
      });
    }
    if (const std::size_t at = parts.size();
        found == now.end() && at < now.size() && is_alike(*saved.type, *now[at].type) &&
        std::ranges::count(old, now[at].name, &Field::name) == 0) {
      found = now.begin() + std::ssize(parts);
    }
    parts.push_back({&all_->of(*saved.type, found != now.end() ? found->type : nullptr),
                     static_cast<std::size_t>(found - now.begin())});
  }
  return Step::alternative;
}

bool Conversion::list_moves(std::vector<Move>& moves, std::size_t saved, std::size_t place) {
  const std::size_t size = from->least_bytes;
  if (step() == Step::skip) return from->flat;
  if (step() == Step::fields) {
    return std::ranges::all_of(parts, [&](const Part& part) {
      const std::size_t offset =
          part.conversion->to != nullptr ? to->fields()[part.place].offset : 0;
      const std::size_t first = std::exchange(saved, saved + part.conversion->from->least_bytes);
      return part.conversion->list_moves(moves, first, place + offset);
    });
  }
  Move* last = moves.empty() || moves.back().convert != nullptr ? nullptr : &moves.back();
  if (step() == Step::copy && last != nullptr && last->from + last->size == saved &&
      last->to + last->size == place) {
    last->size += size;
  } else if (step() == Step::copy || convert_number_ != nullptr) {
    moves.push_back({saved, place, size, convert_number_});
  } else if (step() == Step::same_scalar && to->kind() == Kind::boolean) {
    moves.push_back({saved, place, size, copy_flag});
  } else {
    return false;
  }
  return true;
}

void Conversion::convert_otherwise(Reading& reading, Where where, const void* saved,
                                   void* value) const {
  if (to->kind() == Kind::enumeration) return convert_enum(reading, where, saved, value);
  if (convert_number_ == nullptr && convert_ticks(*from->type, saved, *to, value)) return;
  refuse_number(where, *from->type, saved, *to);
}

/// A number that has no name stays as it is.
void Conversion::convert_enum(Reading& reading, Where where, const void* saved, void* value) const {
  const Type& old = *from->type;
  std::uint64_t bits = 0;
  std::size_t names = 0;
  const auto add = [&](const Enumerator& one) {
    const Enumerator* now = enumerators_[static_cast<std::size_t>(&one - old.enumerators().data())];
    const auto more = now != nullptr ? std::optional(static_cast<std::uint64_t>(now->value))
                                     : fall_back(reading, where, *to, one.name);
    if (!more || (++names > 1 && !to->is_flags())) {
      raise_bad_file(
          where(), "expected " + choices_of(*to) + ", but found " + in_quotes(old.to_text(saved)));
    }
    bits |= *more;
  };
  if (const auto rest =
          split_enum(old, whole_at(old, saved), old.is_flags() || to->is_flags(), add)) {
    std::uint64_t number = 0;
    if (!number_converter(old.element().kind(), to->element().kind())(&*rest, &number)) {
      refuse_number(where, old, saved, to->element());
    }
    bits |= number;
  }
  std::memcpy(value, &bits, to->size());
}

void Conversion::refuse(Where where) const {
  const Type& saved = *from->type;
  if (saved.kind() == to->kind()) check_upgrade(where, *to, saved.evolution().version);
  raise_bad_file(where(),
                 "it was saved as " + saved.name() + ", which cannot become " + to->name());
}

void Conversion::refuse_alternative(Where where, std::size_t saved) const {
  raise_bad_file(where(), "expected " + choices_of(*to) + ", but found " +
                              in_quotes(from->type->alternatives()[saved].name));
}

std::optional<std::uint64_t> fall_back(Reading& reading, Where where, const Type& type,
                                       std::string_view unknown) {
  const std::string& name = type.evolution().fallback;
  if (name.empty()) return std::nullopt;
  reading.warn(where, type.name() + " has no " + in_quotes(unknown) + ", so it is read as " +
                          in_quotes(name));
  return static_cast<std::uint64_t>(find_exactly(type, type.enumerators(), name)->value);
}

std::string choices_of(const Type& type) {
  constexpr std::size_t most = 12;
  std::string text = "one of";
  std::size_t count = 0;
  const auto add = [&](const std::string& name) {
    if (++count <= most) text += (count == 1 ? " " : ", ") + in_quotes(name);
  };
  for (const Enumerator& one : type.enumerators()) add(one.name);
  for (const Field& one : type.alternatives()) add(one.name);
  return count > most ? text + " and others" : text;
}

std::string no_such_field(const Type& type, std::string_view name) {
  return type.name() + " has no field " + in_quotes(name);
}

void check_upgrade(Where where, const Type& type, std::uint64_t version) {
  const Evolution& past = type.evolution();
  if (version == past.version || (version < past.version && past.earlier != nullptr)) return;
  raise_bad_file(where(),
                 "it has version " + std::to_string(version) + " of " + type.name() +
                     (version > past.version ? ", which is newer than this program's, "
                                             : ", and this program has no upgrade from that to ") +
                     std::to_string(past.version));
}

}  // namespace tarn::detail::io
