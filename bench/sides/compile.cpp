#include <cstdlib>
#include <stdexcept>
#include <string>

#include "config.hpp"
#include "harness/workload.hpp"

namespace tarn::bench {
namespace {

template <const char* const& command>
struct Compile {
  int status = -1;

  explicit Compile(const Input& /*input*/) {}
  void run() { status = std::system(command); }  // NOLINT(*-command-processor): a constant
  [[nodiscard]] std::uint64_t result() const {
    if (status != 0) throw std::runtime_error(std::string("this failed: ") + command);
    return 0;
  }
};

struct CompileEntt : Compile<config::compile_entt> {
  static constexpr std::size_t max_size = config::has_entt ? 1 : 0;
  using Compile::Compile;
};

const Sides sides{
    once<Compile<config::compile_tarn>>("compile", "tarn"),
    once<CompileEntt>("compile", "EnTT"),
};

}  // namespace
}  // namespace tarn::bench
