#include "router.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <tarn/io/text.hpp>

#include "guard.hpp"
#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

struct Route {
  std::string_view method;
  std::string_view path;  ///< a `*` stands for any one segment
  Response (*answer)(const Call& call);
  std::array<std::string_view, 6> parameters{};
};

constexpr auto routes = std::to_array<Route>({
    {"GET", "/health", get_health},
    {"GET", "/schema", get_schema},
    {"GET", "/stats", get_stats, {"distinct"}},
    {"GET", "/entities", list_entities, {"query", "parent", "values", "around", "offset", "limit"}},
    {"POST", "/entities", create_entity},
    {"GET", "/entities/*", get_entity},
    {"DELETE", "/entities/*", destroy_entity},
    {"GET", "/entities/*/dependents", get_dependents},
    {"GET", "/entities/*/components/*", get_component},
    {"PUT", "/entities/*/components/*", write_component},
    {"PATCH", "/entities/*/components/*", write_component, {"checked"}},
    {"DELETE", "/entities/*/components/*", remove_component},
    {"GET", "/entities/*/components/*/heirs", get_heirs},
    {"PUT", "/entities/*/components/*/disabled", switch_component},
    {"DELETE", "/entities/*/components/*/disabled", switch_component},
    {"GET", "/entities/*/links/*/*", get_link},
    {"PUT", "/entities/*/links/*/*", write_link},
    {"PATCH", "/entities/*/links/*/*", write_link, {"checked"}},
    {"DELETE", "/entities/*/links/*/*", remove_link},
    {"GET", "/components/*/pools", list_pools, {"around", "offset", "limit"}},
    {"GET", "/components/*/pools/*", get_pool},
    {"PUT", "/components/*/pools/*", write_pool},
    {"PATCH", "/components/*/pools/*", write_pool, {"checked"}},
    {"GET",
     "/components/*/pools/*/members",
     list_members,
     {"query", "values", "around", "offset", "limit"}},
    {"POST", "/components/*/make_unique", merge_pools},
    {"GET", "/resources", list_resources, {"offset", "limit"}},
    {"GET", "/resources/*", get_resource},
    {"PUT", "/resources/*", write_resource},
    {"PATCH", "/resources/*", write_resource, {"checked"}},
    {"POST", "/undo", undo_or_redo},
    {"POST", "/redo", undo_or_redo},
    {"POST", "/save", save_ledger, {"as"}},
    {"POST", "/reload", reload_ledger},
});

bool fits(std::string_view path, const Target& target) noexcept {
  for (const std::string& segment : target.segments) {
    if (path.empty()) return false;
    const std::string_view wanted = path.substr(1, path.find('/', 1) - 1);
    if (wanted != "*" && wanted != segment) return false;
    path.remove_prefix(wanted.size() + 1);
  }
  return path.empty();
}

/// One that is misspelt would otherwise pass for a filter that everything matches.
void check_parameters(const Route& route, const Target& target) {
  for (const auto& [name, value] : target.parameters) {
    if (std::ranges::count(route.parameters, name) != 0) continue;
    std::string message = "there is no parameter " + io::in_quotes(name) + " here";
    for (const std::string_view& known : route.parameters) {
      if (known.empty()) break;
      message.append(&known == route.parameters.data() ? "; there are " : ", ").append(known);
    }
    throw Refusal(Status::bad_request, "bad_url", message);
  }
}

Response wrong_method(const std::string& allowed) {
  Response response =
      Refusal(Status::method_not_allowed, "bad_method", "this takes only " + allowed).response();
  response.headers.emplace_back("Allow", allowed);
  return response;
}

/// The answer to a request that has changed the ledger says which change that was.
Response follow(const Route& route, const Call& call) {
  const EditLog& edits = call.site.edits;
  const std::uint64_t before = edits.revision();
  Response response = route.answer(call);
  if (edits.revision() > before) {
    response.headers.emplace_back("Tarn-Session", edits.session());
    response.headers.emplace_back("Tarn-Revision", std::to_string(edits.revision()));
  }
  return response;
}

}  // namespace

Router::Router(Ledger& ledger, ExplorerOptions options) : site_{&ledger, std::move(options)} {
  check_options(site_.options);
  if (site_.options.require_token && site_.options.token.empty())
    site_.options.token = random_token();
}

Response Router::answer(const Request& request) try {
  return dispatch(request);
} catch (const Refusal& refusal) {
  return refusal.response();
} catch (const std::exception& error) {
  return Refusal(Status::internal_error, "failed", io::cause_of(error)).response();
} catch (...) {
  return Refusal(Status::internal_error, "failed", "the program threw something").response();
}

Response Router::dispatch(const Request& request) {
  check_host_and_origin(site_.options, request);
  const Target target(request.target);
  // The page holds no data, and has to load before it can send the token.
  if (std::optional<Response> file = page_file(target)) {
    return request.method == "GET" ? std::move(*file) : wrong_method("GET, HEAD");
  }
  check_token(site_.options, request);

  std::string allowed;
  for (const Route& route : routes) {
    if (!fits(route.path, target)) continue;
    allowed.append(allowed.empty() ? "" : ", ")
        .append(route.method == "GET" ? "GET, HEAD" : route.method);
    if (route.method != request.method) continue;
    if (route.method != "GET" && !site_.options.allow_writes) {
      throw Refusal(
          Status::forbidden, "read_only",
          "this explorer is read-only; see ExplorerOptions::allow_writes, or tarn serve --write");
    }
    check_parameters(route, target);
    return follow(route, {site_, request, target});
  }
  if (!allowed.empty()) return wrong_method(allowed);
  throw Refusal(Status::not_found, "no_route",
                "there is no route " + io::in_quotes(request.target));
}

}  // namespace tarn::detail::explorer
