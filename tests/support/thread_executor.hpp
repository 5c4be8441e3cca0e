// Executors for tests. oneTBB gives false reports under ThreadSanitizer, and these give none.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

#include <tarn/core/executor.hpp>
#include <tarn/core/undo.hpp>

namespace tarn::test {

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// Starts its threads anew for each `run`, so runs can nest. Thread `t` starts with task `t`, so
/// that every thread has work however few cores there are. Without threads, they take turns.
class ThreadExecutor final : public Executor {
 public:
  explicit ThreadExecutor(std::size_t threads) noexcept : threads_(threads) {}

  [[nodiscard]] std::size_t concurrency() const noexcept override { return threads_; }

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    std::atomic<std::size_t> next = threads_;
    const auto work = [&](std::size_t at) {
      // Relaxed, or this would order the tasks and hide their races.
      for (; at < count; at = next.fetch_add(1, std::memory_order_relaxed)) task(at);
    };
    std::vector<std::thread> others;
    const detail::Undo join([&others] {
      for (std::thread& other : others) other.join();
    });
    for (std::size_t at = 1; at < std::min(threads_, count); ++at) {
      has_threads ? void(others.emplace_back(work, at)) : work(at);
    }
    work(0);
  }

 private:
  std::size_t threads_;
};

/// Claims many threads and uses one, last task first: the worst order, every time.
class BackwardExecutor final : public Executor {
 public:
  explicit BackwardExecutor(std::size_t claimed = 8) noexcept : claimed_(claimed) {}

  [[nodiscard]] std::size_t concurrency() const noexcept override { return claimed_; }

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    tasks += count;
    while (count != 0) task(--count);
  }

  std::size_t tasks = 0;

 private:
  std::size_t claimed_;
};

}  // namespace tarn::test
