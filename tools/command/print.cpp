#include "print.hpp"

#include <iostream>

namespace command {

void print_json(tarn::detail::inspect::JsonObject::Fill fill) {
  const auto sink = [](std::string_view bytes) { std::cout << bytes; };
  tarn::detail::io::Output out(sink);
  tarn::detail::inspect::JsonObject::write(out, fill);
  out.put('\n');
  out.flush();
}

void print_notice(std::string_view message) { std::cerr << "tarn: " + printable(message) + '\n'; }

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (shown.ends_with('\xC2') && byte >= 0x80 && byte < 0xA0) {
      shown.back() = '?';
    } else {
      shown += byte < 0x20 || byte == 0x7F ? '?' : letter;
    }
  }
  return shown;
}

}  // namespace command
