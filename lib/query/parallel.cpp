#include <algorithm>
#include <span>
#include <vector>

#include <tarn/core/error.hpp>
#include <tarn/core/executor.hpp>
#include <tarn/query/parallel.hpp>

namespace tarn::detail {
namespace {

/// A stretch of the matches, which may cross chunks.
struct RowTask {
  std::size_t chunk;
  std::size_t offset;  // in that chunk
  std::size_t rows;
  TaskResult result{};
};

/// A few tasks a thread even for few rows, since a body may be slow, and more for many, so that no
/// thread waits long for the last.
std::size_t task_count(std::size_t rows, std::size_t threads) noexcept {
  constexpr std::size_t worth_a_task = 512;
  if (threads <= 1 || threads >= rows) return std::min(rows, std::max<std::size_t>(threads, 1));
  return std::min(rows, std::clamp(rows / worth_a_task, 4 * threads, 64 * threads));
}

std::vector<RowTask> cut_into_tasks(const Matches& matches, std::size_t count) {
  std::vector<RowTask> tasks;
  tasks.reserve(count);
  std::size_t chunk = 0;
  std::size_t offset = 0;
  for (std::size_t at = 0; at < count; ++at) {
    while (offset >= matches.chunk(chunk).size) offset -= matches.chunk(chunk++).size;
    const std::size_t rows = (matches.size() + at) / count;
    tasks.push_back({.chunk = chunk, .offset = offset, .rows = rows});
    offset += rows;
  }
  return tasks;
}

std::vector<RowTask> run_row_tasks(const World& world, const Matches& matches, VisitRows visit) {
  Executor& executor = executor_of(world);
  std::vector<RowTask> tasks =
      cut_into_tasks(matches, task_count(matches.size(), executor.concurrency()));

  const auto run = [&](std::size_t at) {
    RowTask& task = tasks[at];
    TaskResult result;  // on this thread's stack: tasks share cache lines
    const Recording recording(world, result.commands);
    std::size_t first = task.offset;
    for (std::size_t next = task.chunk, left = task.rows; left != 0; ++next) {
      const Chunk chunk = matches.chunk(next);
      const std::size_t rows = std::min(left, chunk.size - first);
      result.errors.attempt([&] { visit(chunk, first, first + rows, result); });
      left -= rows;
      first = 0;
    }
    task.result = std::move(result);
  };
  if (tasks.size() == 1) run(0);
  if (tasks.size() > 1) run_tasks(executor, tasks.size(), run);
  return tasks;
}

FirstError first_in_row_order(std::span<const RowTask> tasks) noexcept {
  for (const RowTask& task : tasks) {
    if (task.result.errors) return task.result.errors;
  }
  return {};
}

}  // namespace

Executor& executor_of(const World& world) noexcept {
  return world.executor != nullptr ? *world.executor : default_executor();
}

void visit_in_parallel(const World& world, const Matches& matches, bool records, VisitRows visit) {
  CommandList* outer = Recording::current(world);
  const auto refuse_commands = [] {
    raise(ErrorCode::read_only,
          {"the commands of this par_each have nowhere to go: run it on a mutable ledger, or "
           "directly in one of that ledger's systems"});
  };
  if (records && outer == nullptr) refuse_commands();

  std::vector<RowTask> tasks = run_row_tasks(world, matches, visit);
  for (RowTask& task : tasks) {
    if (task.result.commands.empty()) continue;
    if (outer == nullptr) refuse_commands();  // they are those of a par_each in the body
    outer->append(task.result.commands);
  }
  first_in_row_order(tasks).rethrow();
}

void visit_in_parallel(World& world, const Matches& matches, bool records, VisitRows visit) {
  if (world.queue.frozen()) return visit_in_parallel(std::as_const(world), matches, records, visit);

  std::vector<RowTask> tasks;
  {
    const Deferral deferral(world.queue);
    const Freeze freeze(world.queue);
    tasks = run_row_tasks(world, matches, visit);
  }
  FirstError errors = first_in_row_order(tasks);
  for (RowTask& task : tasks) task.result.commands.apply(world, errors);
  errors.rethrow();
}

}  // namespace tarn::detail
