// Batches and their schema in the structs of Arrow's C interfaces.
//
// A reader may move any struct by copying its bytes, a child too, and release the parent first. So
// each struct has an `Owner` of its own on the heap, and nothing points into a struct that is not
// a child.
#include <array>
#include <cerrno>
#include <exception>
#include <new>
#include <utility>

#include <tarn/export/arrow_stream.hpp>
#include <tarn/io/text.hpp>

#include "batches.hpp"

namespace tarn {
namespace detail::table {
namespace {

/// What an `ArrowSchema` or an `ArrowArray` points to.
template <class Struct>
struct Owner {
  explicit Owner(std::size_t count) : children(count) {
    for (Struct& child : children) pointers.push_back(&child);
  }
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  /// Gives `out` its children, or its dictionary, and makes it own `owner`.
  static void hand_over(std::unique_ptr<Owner> owner, Struct& out) noexcept {
    if (owner->array.layout == Array::Layout::dictionary) {
      out.dictionary = owner->pointers.front();
    } else {
      out.n_children = std::ssize(owner->pointers);
      out.children = owner->pointers.data();
    }
    out.private_data = owner.release();
    out.release = [](Struct* self) {
      delete static_cast<Owner*>(self->private_data);
      self->release = nullptr;
    };
  }

  /// Without its own children.
  Array array;
  std::array<const void*, 3> buffers{};
  std::vector<Struct> children;
  std::vector<Struct*> pointers;
};

void export_schema(const Array& array, ArrowSchema& out) {
  auto owner = std::make_unique<Owner<ArrowSchema>>(array.children.size());
  owner->array = {.layout = array.layout, .format = array.format, .name = array.name};
  for (std::size_t at = 0; at < array.children.size(); ++at) {
    export_schema(array.children[at], owner->children[at]);
  }
  out = {};
  out.format = owner->array.format.c_str();
  out.name = owner->array.name.c_str();
  out.flags = array.nullable ? ARROW_FLAG_NULLABLE : 0;
  Owner<ArrowSchema>::hand_over(std::move(owner), out);
}

void export_array(Array batch, ArrowArray& out) {
  auto owner = std::make_unique<Owner<ArrowArray>>(batch.children.size());
  for (std::size_t at = 0; at < batch.children.size(); ++at) {
    export_array(std::move(batch.children[at]), owner->children[at]);
  }
  batch.children.clear();
  const Array& array = owner->array = std::move(batch);

  out = {};
  out.length = static_cast<std::int64_t>(array.length);
  out.null_count = static_cast<std::int64_t>(array.null_count);
  out.buffers = owner->buffers.data();
  const auto add = [&out](const void* buffer) { out.buffers[out.n_buffers++] = buffer; };
  add(array.null_count != 0 ? array.validity.data() : nullptr);
  if (array.layout == Array::Layout::bytes || array.layout == Array::Layout::list) {
    add(array.offsets.data());
  }
  if (array.layout != Array::Layout::structure && array.layout != Array::Layout::list) {
    // Older readers refuse a null pointer even for a buffer without bytes.
    static constexpr std::int64_t no_data = 0;
    add(array.data.empty() ? static_cast<const void*>(&no_data) : array.data.data());
  }
  Owner<ArrowArray>::hand_over(std::move(owner), out);
}

struct StreamState {
  std::shared_ptr<Batches> batches;
  /// Once a call has failed, all do, since a batch may have been lost.
  int error = 0;
  std::array<char, 512> message{};
};

StreamState& state_of(ArrowArrayStream* stream) noexcept {
  return *static_cast<StreamState*>(stream->private_data);
}

/// Returns 0 or an `errno`, since no exception may reach a reader.
int answer(ArrowArrayStream* stream, FunctionRef<void(Batches&)> call) noexcept {
  StreamState& state = state_of(stream);
  const auto fail = [&state](int error, std::string_view message) {
    state.error = error;
    io::cut_short(message, state.message.size() - 1).copy(state.message.data(), message.size());
  };
  try {
    if (state.error == 0) call(*state.batches);
  } catch (const std::bad_alloc&) {
    fail(ENOMEM, "tarn: out of memory");
  } catch (const std::exception& error) {
    fail(EINVAL, error.what());
  } catch (...) {
    fail(EINVAL, "tarn: a type's own function threw");
  }
  return state.error;
}

ArrowArrayStream export_stream(std::shared_ptr<Batches> table) {
  return {
      .get_schema =
          [](ArrowArrayStream* self, ArrowSchema* out) {
            return answer(self, [out](Batches& batches) { export_schema(batches.schema(), *out); });
          },
      .get_next =
          [](ArrowArrayStream* self, ArrowArray* out) {
            return answer(self, [out](Batches& batches) {
              *out = {};
              if (std::optional<Array> batch = batches.next())
                export_array(std::move(*batch), *out);
            });
          },
      .get_last_error = [](ArrowArrayStream* self) -> const char* {
        return state_of(self).error != 0 ? state_of(self).message.data() : nullptr;
      },
      .release =
          [](ArrowArrayStream* self) {
            delete &state_of(self);
            self->release = nullptr;
          },
      .private_data = new StreamState{std::move(table)},
  };
}

}  // namespace
}  // namespace detail::table

ArrowStream::ArrowStream(std::shared_ptr<detail::table::Batches> batches)
    : batches_(std::move(batches)), stream_(detail::table::export_stream(batches_)) {}

ArrowStream::ArrowStream(ArrowStream&& other) noexcept
    : batches_(std::move(other.batches_)), stream_(std::exchange(other.stream_, {})) {}

ArrowStream& ArrowStream::operator=(ArrowStream&& other) noexcept {
  ArrowStream taken(std::move(other));
  std::swap(batches_, taken.batches_);
  std::swap(stream_, taken.stream_);
  return *this;
}

ArrowStream::~ArrowStream() {
  if (stream_.release != nullptr) stream_.release(&stream_);
}

std::size_t ArrowStream::rows() const noexcept { return batches_ ? batches_->rows() : 0; }

std::vector<std::string> ArrowStream::warnings() const {
  if (!batches_) return {};
  return {batches_->warnings().begin(), batches_->warnings().end()};
}

}  // namespace tarn
