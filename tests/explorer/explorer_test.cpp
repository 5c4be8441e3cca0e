// The Explorer as a program sees it. Its clients are sockets on this same thread, so a call that
// waited for one would never return. routes_test.py has the routes.
#include <stdexcept>
#include <string>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tarn/explorer.hpp>

#include "../../lib/explorer/guard.hpp"
#include "../../lib/explorer/router.hpp"
#include "support/errors.hpp"
#include "support/failures.hpp"
#include "system.hpp"

namespace tarn::test::serving {

using detail::explorer::page_url;
using detail::explorer::Request;
using detail::explorer::Router;
using detail::explorer::Status;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Client {
 public:
  explicit Client(Explorer& explorer) : explorer_(&explorer), socket_(explorer.port()) {}

  [[nodiscard]] std::string request_for(const std::string& target,
                                        const std::string& method = "GET") const {
    return method + ' ' + target + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " +
           explorer_->token() + "\r\n\r\n";
  }

  void send(std::string_view bytes) const { socket_.send(bytes); }

  /// Polls the explorer until one whole answer has come, or the connection has closed.
  [[nodiscard]] std::string receive() const {
    std::string answer;
    while (!answer.ends_with("\n}\n") &&
           !(answer.starts_with("HTTP/1.1 204") && answer.ends_with("\r\n\r\n"))) {
      explorer_->poll();
      if (!socket_.receive(answer)) break;
    }
    return answer;
  }

  [[nodiscard]] std::string ask(const std::string& target,
                                const std::string& method = "GET") const {
    send(request_for(target, method));
    return receive();
  }

 private:
  Explorer* explorer_;
  LoopbackSocket socket_;
};

// These three use the router alone, so that no port is opened to other machines.

TEST(ExplorerOptions, ThatAreUnsafeOrSenselessAreRefused) {
  Ledger ledger;
  for (const char* address : {"0.0.0.0", "::", "192.0.2.1", "128.0.0.1", "::ffff:192.0.2.1"}) {
    EXPECT_ERROR(Router(ledger, {.address = address, .require_token = false}), invalid_argument,
                 address, "needs a token");
    EXPECT_NE(Router(ledger, {.address = address}).site().options.token, "");
  }
  for (const char* address : {"127.0.0.1", "127.8.0.1", "::1"}) {
    EXPECT_NO_THROW(Router(ledger, {.address = address, .require_token = false}));
  }
  EXPECT_ERROR(Router(ledger, {.address = "127.example"}), invalid_argument, "not an IP address");
  EXPECT_ERROR(Router(ledger, {.token = "two words"}), invalid_argument, "token");
  EXPECT_ERROR(Router(ledger, {.token = "t", .require_token = false}), invalid_argument, "token");
  EXPECT_ERROR(Router(ledger, {.limits = {.connections = 0}}), invalid_argument, "connections");
  EXPECT_ERROR(Router(ledger, {.limits = {.poll_time = Seconds(-1)}}), invalid_argument,
               "poll_time");
}

TEST(ExplorerOptions, NameTheHostsThatAreNotForeign) {
  Ledger ledger;
  Router router(ledger, {.address = "0.0.0.0", .token = "secret", .hosts = {"devkit.example"}});
  const auto status_for = [&router](std::string_view host) {
    const Request request{.target = "/health",
                          .host = host,
                          .authorization = "Bearer secret",
                          .local_address = "192.0.2.1"};
    return router.answer(request).status;
  };
  for (const char* host :
       {"192.0.2.1:8276", "DevKit.example", "localhost:9000", "[::1]:1", "[::1]"}) {
    EXPECT_EQ(status_for(host), Status::ok) << host;
  }
  for (const char* host :
       {"192.0.2.2", "devkit.example.test", "localhost:x", "localhost.test", ""}) {
    EXPECT_EQ(status_for(host), Status::forbidden) << host;
  }
}

TEST(ExplorerOptions, GiveAnAddressThatABrowserCanOpen) {
  EXPECT_EQ(page_url({}, 80), "http://127.0.0.1:80/");
  EXPECT_EQ(page_url({.address = "0.0.0.0", .token = "t"}, 1), "http://127.0.0.1:1/#token=t");
  EXPECT_EQ(page_url({.address = "::1"}, 1), "http://[::1]:1/");
}

TEST(Explorer, HoldsItsPortUntilItsEndAndKeepsItAcrossAMove) {
  Ledger ledger;
  Explorer first(ledger, {.port = 0});
  const std::uint16_t port = first.port();
  const std::string number = std::to_string(port);
  EXPECT_ERROR(Explorer(ledger, {.port = port}), io, "cannot listen", number, "in use");
  {
    Explorer moved = std::move(first);
    EXPECT_THAT(Client(moved).ask("/health"), StartsWith("HTTP/1.1 200 OK"));
  }
  EXPECT_EQ(Explorer(ledger, {.port = port, .require_token = false}).url(),
            "http://127.0.0.1:" + number + "/");
}

TEST(Explorer, HasARandomTokenUnlessItIsToldToNeedNone) {
  Ledger ledger;
  Explorer guarded(ledger, {.port = 0});
  Explorer open(ledger, {.port = 0, .require_token = false});
  EXPECT_TRUE(guarded.url().ends_with("/#token=" + guarded.token()));
  EXPECT_EQ(guarded.token().size(), 32U);
  EXPECT_EQ(guarded.token().find_first_not_of("0123456789abcdef"), std::string::npos);
  EXPECT_NE(guarded.token(), Explorer(ledger, {.port = 0}).token());
  for (const auto& [explorer, status] : {std::pair(&guarded, "401"), std::pair(&open, "200")}) {
    const Client stranger(*explorer);
    stranger.send("GET /entities HTTP/1.1\r\nHost: localhost\r\n\r\n");
    EXPECT_THAT(stranger.receive(), StartsWith(std::string("HTTP/1.1 ") + status));
  }
}

TEST(Explorer, TakesAnEmptyChunkedBodyInTwoPieces) {
  Ledger ledger;
  Explorer explorer(ledger, {.port = 0});
  const Client client(explorer);
  client.send(
      "POST /entities HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n");
  EXPECT_EQ(explorer.poll(Seconds(0.01)), 0U);
  client.send("\r\n");
  EXPECT_THAT(client.receive(), StartsWith("HTTP/1.1 401"));
}

TEST(Explorer, WritesOnlyInsidePollAndOnlyOnceItMay) {
  Ledger ledger;
  Explorer explorer(ledger, {.port = 0});
  const Client client(explorer);
  EXPECT_THAT(client.ask("/entities", "POST"), StartsWith("HTTP/1.1 403"));
  explorer.allow_writes();
  client.send(client.request_for("/entities", "POST"));
  EXPECT_EQ(ledger.size(), 0U);
  EXPECT_EQ(explorer.poll(Seconds(60)), 1U);
  EXPECT_EQ(ledger.size(), 1U);
  EXPECT_EQ(explorer.poll(Seconds(0.001)), 0U);
  EXPECT_ERROR(ledger.defer([&] { explorer.poll(); }), busy, "Explorer::poll");
}

TEST(Explorer, CountsEditsUntilASaveSucceeds) {
  Ledger ledger;
  std::function<void()> save = [] { throw std::runtime_error("the disk is full"); };
  Explorer explorer(ledger, {.port = 0, .allow_writes = true, .on_save = [&save] { save(); }});
  const Client client(explorer);
  EXPECT_THAT(client.ask("/entities", "POST"), StartsWith("HTTP/1.1 201"));
  EXPECT_THAT(client.ask("/entities/9v0", "DELETE"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(client.ask("/save", "POST"), HasSubstr("the disk is full"));
  save = [&explorer] { explorer.poll(); };
  EXPECT_THAT(client.ask("/save", "POST"), HasSubstr("cannot run inside itself"));
  EXPECT_EQ(explorer.unsaved_edits(), 1U);
  save = [] {};
  EXPECT_THAT(client.ask("/save", "POST"), StartsWith("HTTP/1.1 204"));
  EXPECT_EQ(explorer.unsaved_edits(), 0U);
}

TEST(Explorer, UndoesItsOwnEditsAloneAndOnlyWhileTheyFit) {
  Ledger ledger;
  const ComponentId id =
      by_id::register_component(ledger, {.name = "Size", .type = &type_of<int>()});
  const Entity entity = ledger.create();
  Explorer explorer(ledger, {.port = 0, .allow_writes = true});
  const Client client(explorer);
  const std::string size = "/entities/0v0/components/Size";
  EXPECT_THAT(client.ask(size, "PUT"), StartsWith("HTTP/1.1 201"));
  const Entity later = ledger.create();
  const int grown = 5;
  by_id::set(ledger, entity, id, &grown);
  EXPECT_THAT(client.ask("/undo", "POST"), StartsWith("HTTP/1.1 409"));
  EXPECT_EQ(explorer.unsaved_edits(), 1U);

  by_id::set(ledger, entity, id, nullptr);
  EXPECT_THAT(client.ask("/undo", "POST"), HasSubstr("add Size of 0v0"));
  EXPECT_TRUE(ledger.alive(later) && !by_id::has(ledger, entity, id));
  const Ledger old = std::exchange(ledger, Ledger());
  EXPECT_THAT(client.ask("/redo", "POST"), HasSubstr("nothing to redo"));
}

TEST(Explorer, RecordsNothingIfUndoIsOff) {
  Ledger ledger;
  Explorer explorer(ledger, {.port = 0, .allow_writes = true, .undo = false});
  const Client client(explorer);
  EXPECT_THAT(client.ask("/entities", "POST"), StartsWith("HTTP/1.1 201"));
  EXPECT_THAT(client.ask("/undo", "POST"), HasSubstr("ExplorerOptions::undo"));
}

TEST(Explorer, GoesOnPastClientsThatStopSendingOrReading) {
  Ledger ledger;
  const std::string large(std::size_t{24} << 20U, 'x');  // more than the sockets can hold
  by_id::register_resource(ledger, {.name = "Large", .type = &type_of<std::string>()});
  by_id::set_resource(ledger, "Large", &large);
  Explorer explorer(ledger, {.port = 0, .limits = {.idle_time = Seconds(3600)}});

  const Client silent(explorer);
  const Client halting(explorer);
  const Client deaf(explorer);
  halting.send("GET /health HTTP/1.1\r\nHo");
  deaf.send(deaf.request_for("/resources/Large"));
  EXPECT_EQ(explorer.poll(Seconds(60)), 1U);
  EXPECT_THAT(Client(explorer).ask("/health"), StartsWith("HTTP/1.1 200"));

  halting.send("st: localhost\r\nAuthorization: Bearer " + explorer.token() + "\r\n\r\n");
  EXPECT_THAT(halting.receive(), StartsWith("HTTP/1.1 200"));
  EXPECT_GT(deaf.receive().size(), large.size());
}

TEST(Explorer, LeavesAFloodOfRequestsToLaterPolls) {
  Ledger ledger;
  Explorer explorer(ledger, {.port = 0, .limits = {.poll_time = Seconds(1e-9)}});
  const Client client(explorer);
  for (int request = 0; request < 20; ++request) client.send(client.request_for("/health"));
  for (std::size_t answered = 0; answered < 20;) {
    const std::size_t now = explorer.poll();
    ASSERT_LE(now, 1U);
    answered += now;
  }
}

TEST(Explorer, TurnsAwayConnectionsPastTheLimit) {
  Ledger ledger;
  Explorer explorer(ledger, {.port = 0, .limits = {.connections = 1}});
  const Client first(explorer);
  EXPECT_THAT(first.ask("/health"), StartsWith("HTTP/1.1 200"));
  const std::string refusal = Client(explorer).ask("/health");
  EXPECT_THAT(refusal, StartsWith("HTTP/1.1 503"));
  EXPECT_THAT(refusal, HasSubstr("ExplorerLimits::connections"));
  EXPECT_THAT(first.ask("/health"), StartsWith("HTTP/1.1 200"));
}

TEST(Explorer, AllocatesNothingWhenIdle) {
  Ledger ledger;
  Explorer explorer(ledger, {.port = 0});
  const Client idle(explorer);
  EXPECT_THAT(idle.ask("/health"), StartsWith("HTTP/1.1 200"));
  explorer.poll(Seconds(0.01));
  const auto poll_often = [&explorer] {
    for (int frame = 0; frame < 10'000; ++frame) explorer.poll();
  };
  EXPECT_EQ(allocations_in(poll_often).count, 0U);
}

TEST(Explorer, TakesNoMoreMemoryOrWorkAfterTenThousandRequests) {
  Ledger ledger;
  const ComponentId text = by_id::register_component(
      ledger, {.name = "Text", .type = &type_of<std::string>(), .pooled = true});
  by_id::intern(ledger, ledger.create_many(3), text, nullptr);
  const std::size_t ledger_bytes = ledger.memory_usage();
  Explorer explorer(ledger, {.port = 0});
  const Client kept(explorer);
  const auto ask_a_thousand = [&] {
    for (int round = 0; round < 100; ++round) {
      for (const char* target :
           {"/health", "/schema", "/stats?distinct", "/entities?query=Text", "/entities/1v0",
            "/components/Text/pools", "/components/Text/pools/0p1/members", "/resources"}) {
        ASSERT_TRUE(kept.ask(target).starts_with("HTTP/1.1 200")) << target;
      }
      ASSERT_TRUE(kept.ask("/entities?query=(").starts_with("HTTP/1.1 400"));
      ASSERT_TRUE(Client(explorer).ask("/entities/1v1").starts_with("HTTP/1.1 404"));
    }
    explorer.poll(Seconds(0.01));
  };

  const Allocations first = allocations_in(ask_a_thousand);
  const std::optional<std::size_t> heap = heap_in_use();
  for (int thousand = 1; thousand < 10; ++thousand) ask_a_thousand();
  const Allocations last = allocations_in(ask_a_thousand);
  EXPECT_LT(last.bytes, first.bytes + (first.bytes / 20));
  EXPECT_EQ(ledger.memory_usage(), ledger_bytes);
  if (!heap) GTEST_SKIP() << "this C library does not say how much of the heap is in use";
  EXPECT_LT(heap_in_use(), *heap + 8000);  // under a byte a request
}

}  // namespace tarn::test::serving
