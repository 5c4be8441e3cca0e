// The part of `ValueReader` that reads structs, of any version.
#include <algorithm>
#include <vector>

#include <tarn/io/text.hpp>

#include "json_scalars.hpp"
#include "staged_parts.hpp"
#include "typed_names.hpp"
#include "value_reader.hpp"

namespace tarn::detail::io {
namespace {

constexpr std::string_view version_key = "$version";
/// In a `ValuePath`: from a struct to its earlier version.
constexpr std::size_t version_step = ~std::size_t{0};

/// Finds the field for each key of one object, and warns of those that have none or come twice.
class FieldFinder {
 public:
  struct Found {
    const Field* field = nullptr;
    Conversion* conversion = nullptr;
  };

  FieldFinder(Reading& reading, const Type& type, const Conversion* conversion) noexcept
      : reading_(&reading),
        type_(&type),
        written_(conversion != nullptr ? conversion->from->type : &type),
        conversion_(conversion) {}

  Found find(JsonValue key, JsonValue item) {
    const auto saved = written_->fields();
    const bool is_next =
        given_.empty() && in_order_ < saved.size() && saved[in_order_].name == key.text();
    const Field* listed = is_next ? &saved[in_order_++] : written_->find_field(key.text());
    if (listed == nullptr && key.text() == version_key) return stated_version = item, Found{};
    const Found found = listed != nullptr
                            ? at(static_cast<std::size_t>(listed - saved.data()))
                            : Found{find_typed(*type_, type_->fields(), key.text(), key)};
    if (found.field == nullptr) {
      reading_->warn(key, no_such_field(*type_, key.text()));
    } else if (!is_next) {
      note_out_of_order(key, *found.field);
    }
    return found;
  }

  [[nodiscard]] std::size_t count() const noexcept {
    return given_.empty() ? in_order_ : static_cast<std::size_t>(std::ranges::count(given_, true));
  }

  std::optional<JsonValue> stated_version;

 private:
  /// By its place in the file's schema.
  [[nodiscard]] Found at(std::size_t saved) const noexcept {
    if (conversion_ == nullptr) return {&type_->fields()[saved]};
    const auto [part, place] = conversion_->parts[saved];
    return part->to != nullptr ? Found{&type_->fields()[place], part} : Found{};
  }

  void note_out_of_order(JsonValue key, const Field& field) {
    const auto mark = [this](const Field& one) {
      return given_[static_cast<std::size_t>(&one - type_->fields().data())];
    };
    if (given_.empty()) {
      given_.resize(type_->fields().size());
      for (std::size_t saved = 0; saved < in_order_; ++saved) {
        if (const Field* earlier = at(saved).field) mark(*earlier) = true;
      }
    }
    if (mark(field))
      reading_->warn(key, in_quotes(field.name) + " is given twice, and the last counts");
    mark(field) = true;
  }

  Reading* reading_;
  const Type* type_;
  const Type* written_;
  const Conversion* conversion_;
  std::size_t in_order_ = 0;  // how many fields have come first, just as a save writes them
  std::vector<bool> given_;   // kept only once one has not
};

/// The earliest version of a struct that has all these fields, or else its present one.
std::uint64_t earliest_version(JsonValue json, const Type& type) {
  std::uint64_t version = type.evolution().version;
  for (const Type* old = &type; (old = old->evolution().earlier) != nullptr;) {
    bool has_all = !json.is(JsonKind::array) || json.items().size() <= old->fields().size();
    if (json.is(JsonKind::object)) {
      for (const JsonMember member : json.members()) {
        const auto has = [key = member.key](const Type& one) {
          return find_typed(one, one.fields(), key.text(), key) != nullptr;
        };
        has_all = has_all && (has(*old) || !has(type));
      }
    }
    if (has_all) version = old->evolution().version;
  }
  return version;
}

}  // namespace

void ValueReader::read_struct(JsonValue json, const Type& type, void* value,
                              Conversion* conversion) {
  if (type.evolution().version == 1) {
    const auto stated = read_present(json, type, value, conversion);
    if (stated) check_upgrade(*stated, type, read_integer<std::uint32_t>(*stated));
    return;
  }
  if (const auto stated =
          json.is(JsonKind::object) ? find_member(json, version_key) : std::nullopt) {
    return read_version(json, type, value, read_integer<std::uint32_t>(*stated));
  }
  if (earlier_values == nullptr) return void(read_present(json, type, value, conversion));
  const std::uint64_t version = earliest_version(json, type);
  if (version == type.evolution().version || !needs_no_upgrade(json, type, version)) {
    return read_version(json, type, value, version);
  }
  // It suits any version, and so goes over whichever has been given.
  read_present(json, type, value, nullptr);
  const auto inside = enter(version_step);
  const ValueBox& kept =
      earlier_values->try_emplace(path_, internals(*type.evolution().earlier).ops).first->second;
  if (kept.get() != nullptr) read_earlier_version(json, type, kept.get(), version);
}

bool ValueReader::needs_no_upgrade(JsonValue json, const Type& type, std::uint64_t version) const {
  const LoadOptions lenient{.limits = reading_->limits()};
  Reading unheard(lenient);
  ValueReader trial(unheard);
  if (!type.can_construct()) return false;
  const ValueBox upgraded(internals(type).ops);
  const ValueBox as_given(internals(type).ops);
  try {
    const JsonDocument nothing("{}", Where(json), lenient.limits);
    trial.read_version(json, type, upgraded.get(), version);
    trial.read_version(nothing.root(), type, as_given.get(), version);
    trial.read_present(json, type, as_given.get(), nullptr);
  } catch (const Error&) {
    return false;
  }
  return unheard.take_report().warnings.empty() && type.equal(upgraded.get(), as_given.get());
}

void ValueReader::read_earlier_version(JsonValue json, const Type& type, void* earlier,
                                       std::uint64_t version) {
  const Type& old = *type.evolution().earlier;
  read_version(json, old, earlier, std::min<std::uint64_t>(version, old.evolution().version));
}

void ValueReader::read_version(JsonValue json, const Type& type, void* value,
                               std::uint64_t version) {
  check_upgrade(json, type, version);
  if (version == type.evolution().version) {
    read_present(json, type, value, nullptr);
    const auto inside = enter(version_step);
    if (earlier_values != nullptr) (*earlier_values)[path_] = ValueBox();
    return;
  }
  const Type& earlier = *type.evolution().earlier;
  const auto inside = enter(version_step);
  const auto read_into = [&](void* at) { read_earlier_version(json, type, at, version); };
  if (earlier_values == nullptr || !earlier.can_copy()) {
    forget_earlier();
    return read_earlier(json, type, value, read_into);
  }
  void* kept = earlier_values->try_emplace(path_, internals(earlier).ops).first->second.get();
  if (kept == nullptr) {
    json.fail("this is version " + std::to_string(version) + " of " + type.name() +
              ", over a base that has a later one; upgrade it, or give its \"$version\"");
  }
  read_into(kept);
  const ValueBox copy(internals(earlier).ops, kept);
  call_located(json, [&] { type.evolution().upgrade(copy.get(), value); });
}

void ValueReader::forget_earlier() const {
  if (earlier_values == nullptr) return;
  auto next = earlier_values->upper_bound(path_);
  while (next != earlier_values->end() && next->first.size() > path_.size() &&
         std::equal(path_.begin(), path_.end(), next->first.begin())) {
    next = earlier_values->erase(next);
  }
}

/// As the type is now. Returns the "$version" of an object that has one.
std::optional<JsonValue> ValueReader::read_present(JsonValue json, const Type& type, void* value,
                                                   Conversion* conversion) {
  const bool by_position =
      conversion != nullptr && conversion->step() == Conversion::Step::positions;
  if (!json.is(JsonKind::array)) {
    if (is_blank(type) && json.text() == "true") return std::nullopt;
    return read_fields(json, type, value, by_position ? nullptr : conversion);
  }
  const bool as_saved = conversion != nullptr && !by_position;
  const std::size_t most = as_saved ? conversion->parts.size() : type.fields().size();
  check_count(json, most);
  check_given(json, type, json.items().size(), most);
  std::size_t at = 0;
  for (const JsonValue item : json.items()) {
    Conversion* part = part_of(conversion, at);
    if (part != nullptr && part->to == nullptr) {
      reading_->warn(item, no_such_field(type, conversion->from->type->fields()[at].name));
    } else {
      const Field& field = type.fields()[as_saved ? conversion->parts[at].place : at];
      const auto inside = enter(at);
      read(item, *field.type, field.in(value), part);
    }
    ++at;
  }
  return std::nullopt;
}

std::optional<JsonValue> ValueReader::read_fields(JsonValue json, const Type& type, void* value,
                                                  Conversion* conversion) {
  FieldFinder finder(*reading_, type, conversion);
  for (const auto [key, item] : json.members()) {
    const auto [field, part] = finder.find(key, item);
    if (field == nullptr) continue;
    const auto inside = enter(static_cast<std::size_t>(field - type.fields().data()));
    read(item, *field->type, field->in(value), part);
  }
  if (lacks_defaults) check_given(json, type, finder.count(), type.fields().size());
  return finder.stated_version;
}

}  // namespace tarn::detail::io
