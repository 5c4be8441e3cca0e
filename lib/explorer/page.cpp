// The files of page/, which Meson has made into string literals.
#include <array>
#include <string_view>

#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

constexpr auto page_files = std::to_array<PageFile>({
#include "page_files.inc"
});

std::string_view content_type_of(std::string_view name) noexcept {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

}  // namespace

std::optional<Response> page_file(const Target& target) {
  const std::vector<std::string>& path = target.segments;
  if (!path.empty() && (path.size() != 2 || path.front() != "page")) return std::nullopt;
  const std::string_view name = path.empty() ? "index.html" : std::string_view(path.back());
  for (const PageFile& file : page_files) {
    if (file.name != name) continue;
    return Response{.body = std::string(file.text), .content_type = content_type_of(name)};
  }
  return std::nullopt;
}

}  // namespace tarn::detail::explorer
