#include "unpacker.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <tarn/io/json_values.hpp>

#include "bytes.hpp"
#include "staged_parts.hpp"

namespace tarn::detail::io {
namespace {

using Step = Conversion::Step;

/// Most fields are numbers, for which a call would cost more than the copy.
void copy_bytes(std::string_view bytes, void* value) noexcept {
  const auto copy_ends = [&]<std::size_t width>(std::index_sequence<width>) {
    std::memcpy(value, bytes.data(), width);
    std::memcpy(offset_by(value, bytes.size() - width), bytes.data() + bytes.size() - width, width);
  };
  if (bytes.size() >= 4 && bytes.size() <= 8) return copy_ends(std::index_sequence<4>{});
  if (bytes.size() > 8 && bytes.size() <= 16) return copy_ends(std::index_sequence<8>{});
  bytes.copy(static_cast<char*>(value), bytes.size());
}

void check_fits(Where where, std::size_t count, std::size_t most) {
  if (count <= most) return;
  raise_bad_file(where(), "the list has " + std::to_string(count) + " items, and only " +
                              std::to_string(most) + " fit");
}

}  // namespace

void Unpacker::expect(Conversion& conversion, std::size_t count) {
  const std::size_t least = conversion.from->least_bytes;
  if (least != 0 && count > rest_.size() / least) {
    raise_bad_file((*this)(), "it counts " + std::to_string(count) + " values, but holds fewer");
  }
  conversion.step();
  reading_->claim(*this, count, conversion.weight);
}

void Unpacker::unpack_all(Conversion& conversion, StagedValues& values, std::size_t count) {
  if (count == 0) return;
  unpack(conversion, values.append());  // this gives the warnings, and bounds the depth
  std::vector<Conversion::Move> moves;
  const bool has_moves = conversion.list_moves(moves);
  const std::size_t size = conversion.from->least_bytes;
  for (std::size_t at = 1; at < count; ++at) {
    void* value = values.append();
    const auto make = [&, packed = rest_.data()](const Conversion::Move& move) {
      if (move.convert != nullptr)
        return move.convert(packed + move.from, offset_by(value, move.to));
      copy_bytes({packed + move.from, move.size}, offset_by(value, move.to));
      return true;
    };
    // The long way also says what is wrong with a value that does not fit.
    has_moves&& std::ranges::all_of(moves, make) ? rest_.remove_prefix(size)
                                                 : unpack(conversion, value);
  }
}

void Unpacker::unpack(Conversion& conversion, void* value) {
  const Type& saved = *conversion.from->type;
  const auto unpack_part = [&](void* at) { unpack(*conversion.parts[0].conversion, at); };
  switch (conversion.step()) {
    case Step::copy:
      return copy_bytes(take(saved.size()), value);
    case Step::same_scalar:
      return unpack_scalar(saved, value);
    case Step::scalar:
      return conversion.convert_scalar(*reading_, *this, take(saved.size()).data(), value);
    case Step::retype:
      return retype(conversion, value);
    case Step::skip:
      return skip(*conversion.from);
    case Step::refuse:
      conversion.refuse(*this);
    case Step::stand_in:
      return read_stand_in(*this, *conversion.to, value, unpack_part);
    case Step::upgrade:
      return read_earlier(*this, *conversion.to, value, unpack_part);
    default:
      enter();
      unpack_nested(conversion, value);
      --depth_;
  }
}

void Unpacker::unpack_nested(Conversion& conversion, void* value) {
  const Type& saved = *conversion.from->type;
  const Type& type = *conversion.to;
  switch (conversion.step()) {
    case Step::fields:
      return unpack_fields(conversion, value);
    case Step::entries:
      return unpack_entries(conversion, value);
    case Step::positions: {
      const std::size_t count = take_size(saved);
      check_fits(*this, count, conversion.parts.size());
      for (std::size_t at = 0; at < count; ++at) {
        unpack(*conversion.parts[at].conversion, type.fields()[at].in(value));
      }
      return;
    }
    case Step::alternative: {
      const std::size_t index = take_alternative(saved);
      const auto [held, place] = conversion.parts[index];
      if (held->to == nullptr) conversion.refuse_alternative(*this, index);
      expect(*held, 1);
      const bool holds_it = type.held(value) == &type.alternatives()[place];
      return unpack(*held, holds_it ? type.data(value) : type.emplace(value, place));
    }
    case Step::unwrap:
      if (!take_flag()) raise_bad_file((*this)(), "it has no value, and is no longer optional");
      expect(*conversion.parts[0].conversion, 1);
      return unpack(*conversion.parts[0].conversion, value);
    default:
      return unpack_elements(conversion, value);
  }
}

void Unpacker::unpack_fields(Conversion& conversion, void* value) {
  const Field* saved = conversion.from->type->fields().data();
  const Field* fields = conversion.to->fields().data();
  for (const auto [part, place] : conversion.parts) {
    const Field& field = *saved++;
    path_[depth_ - 1] = &field;
    if (part->step() == Step::copy) {
      copy_bytes(take(part->from->least_bytes), fields[place].in(value));
    } else if (part->to != nullptr) {
      unpack(*part, fields[place].in(value));
    } else {
      skip(*part->from);
    }
  }
  if (!conversion.warns_of_fields()) return;
  for (std::size_t at = 0; at < conversion.parts.size(); ++at) {
    path_[depth_ - 1] = &conversion.from->type->fields()[at];
    if (conversion.parts[at].conversion->to != nullptr) continue;
    reading_->warn(*this, no_such_field(*conversion.to, path_[depth_ - 1]->name));
  }
}

void Unpacker::unpack_elements(Conversion& conversion, void* sequence) {
  const Type& saved = *conversion.from->type;
  const Type& type = *conversion.to;
  Conversion& element = *conversion.parts[0].conversion;
  const std::size_t count = conversion.step() == Step::wrap ? 1 : take_size(saved);
  if (type.kind() != Kind::array || saved.kind() != Kind::array) expect(element, count);
  if (type.kind() == Kind::array) {
    check_fits(*this, count, type.length());
  } else {
    if (type.kind() == Kind::vector) type.resize(sequence, 0);
    type.resize(sequence, count);
  }
  const std::size_t stride = type.element().size();
  void* first = type.data(sequence);
  if (element.step() == Step::copy) return copy_bytes(take(count * stride), first);
  for (std::size_t at = 0; at < count; ++at) unpack(element, offset_by(first, at * stride));
}

void Unpacker::unpack_entries(Conversion& conversion, void* map) {
  const std::size_t count = take_size(*conversion.from->type);
  for (const Conversion::Part& part : conversion.parts) expect(*part.conversion, count);
  reading_->claim(*this, count, entry_overhead);
  StagedEntries entries(*conversion.to, count);
  for (std::size_t at = 0; at < count; ++at) {
    unpack(*conversion.parts[0].conversion, entries.add_key());
    if (conversion.parts.size() > 1) unpack(*conversion.parts[1].conversion, entries.add_value());
  }
  entries.assign_to(map, *reading_, *this);
}

void Unpacker::unpack_scalar(const Type& type, void* value) {
  if (type.kind() == Kind::boolean) {
    *static_cast<bool*>(value) = take_flag();
  } else if (type.kind() == Kind::string) {
    *static_cast<std::string*>(value) = take(take_count());
  } else {
    copy_bytes(take(type.size()), value);
  }
}

void Unpacker::retype(const Conversion& conversion, void* value) {
  const Type& saved = *conversion.from->type;
  StagedValues old(saved, 1);
  unpack_scalar(saved, old.append());
  const std::string text = Output::gather([&](Output& out) { put_value(out, saved, old[0]); });
  const JsonDocument document(text, Where(*this), reading_->limits());
  read_value(*reading_, document.root(), *conversion.to, value);
}

void Unpacker::skip(const Shape& shape) {
  const Type& type = *shape.type;
  if (shape.flat || shape.least_bytes == 0 || type.kind() == Kind::boolean) {
    return void(take(shape.least_bytes));
  }
  if (type.kind() == Kind::string) return void(take(take_count()));
  enter();
  if (type.kind() == Kind::variant) {
    const Shape& held = *shape.parts[take_alternative(type)];
    reading_->claim(*this, 1, held.leaves);
    skip(held);
  } else {
    const std::size_t count = type.kind() == Kind::structure ? 1 : take_size(type);
    for (const Shape* part : shape.parts) {
      if (type.kind() != Kind::structure && type.kind() != Kind::array) {
        reading_->claim(*this, count, part->leaves);
      }
    }
    for (std::size_t at = 0; at < count; ++at) {
      for (const Shape* part : shape.parts) skip(*part);
    }
  }
  --depth_;
}

void Unpacker::finish() const {
  if (!rest_.empty()) raise_bad_file((*this)(), "there are bytes after its last value");
}

std::string Unpacker::operator()() const {
  std::string place = section_();
  std::string_view separator = ": ";
  for (const Field* field : std::span(path_).first(depth_)) {
    if (field == nullptr) continue;
    const std::string name = in_quotes(field->name);
    place.append(std::exchange(separator, ".")).append(name, 1, name.size() - 2);
  }
  return place;
}

void Unpacker::enter() {
  if (depth_ == path_.size()) [[unlikely]] {
    if (depth_ == reading_->limits().depth) raise_limit(section_(), "nesting", "depth", depth_);
    path_.push_back(nullptr);
  }
  path_[depth_++] = nullptr;
}

std::string_view Unpacker::take(std::size_t size) {
  if (size > rest_.size()) [[unlikely]]
    raise_bad_file((*this)(), "its bytes end inside a value");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::uint64_t Unpacker::take_number() {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 63; shift += 7) {
    const auto byte = static_cast<unsigned char>(take(1)[0]);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  raise_bad_file((*this)(), "a count has more than 63 bits");
}

bool Unpacker::take_flag() {
  const char byte = take(1)[0];
  if (byte != 0 && byte != 1) raise_bad_file((*this)(), "a flag is neither 0 nor 1");
  return byte == 1;
}

std::size_t Unpacker::take_size(const Type& type) {
  if (type.kind() == Kind::array) return type.length();
  return type.kind() == Kind::optional ? std::size_t{take_flag()} : take_count();
}

std::size_t Unpacker::take_alternative(const Type& type) {
  const std::size_t index = take_count();
  if (index < type.alternatives().size()) return index;
  raise_bad_file((*this)(), "its variant has no alternative " + std::to_string(index));
}

}  // namespace tarn::detail::io
