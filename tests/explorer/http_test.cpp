// The explorer's HTTP against RFC 9112, without sockets. Each request is also given byte by byte.
#include <array>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "http_trial.hpp"

namespace tarn::test::serving::protocol {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string post = "POST /entities HTTP/1.1\r\nHost: localhost\r\n";
const std::string chunked = post + "Transfer-Encoding: chunked\r\n\r\n";
const std::string health = "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n";

struct Exchange {
  std::string sent;
  std::string expected;
};

/// With what the router is given.
const std::vector<Exchange> accepted{
    {health, "<GET><localhost></health><><>"},
    {"\r\n\r\n" + health, "<GET><localhost></health><><>"},
    {"GET /health HTTP/1.1\nHost: localhost\n\n", "<GET><localhost></health><><>"},
    {"GET /health HTTP/1.0\r\n\r\n", "<GET><localhost></health><><>"},
    {"GET HTTP://[::1]:80/stats?distinct HTTP/1.1\r\nHost: other.test\r\n\r\n",
     "<GET><[::1]:80></stats?distinct><><>"},
    {"GET http://other.test?a HTTP/1.1\r\nHost: localhost\r\n\r\n", "<GET><other.test></?a><><>"},
    {post + "Authorization: Bearer x\r\nContent-Length: 2\r\n\r\n{}", "<Bearer x><{}>"},
    {chunked + "0\r\n\r\n", "</entities><><>"},
    {chunked + "1;a=\"b\"\r\n{\r\n0A \t;c\r\n         }\r\n000\r\n\r\n", "<{         }>"},
    {chunked + "0\r\nAuthorization: Bearer x\r\nHost: a\r\nConnection: close\r\n\r\n",
     "<POST><localhost></entities><><>"},
};

/// With the status.
const std::vector<Exchange> refused{
    {"hello\r\n\r\n", "400"},
    {"\x16\x03\x01", "400"},
    {"GET /health HTTP/1.1\r\n\r\n", "400"},
    {"GET /health HTTP/2.0\r\nHost: localhost\r\n\r\n", "400"},
    {"GET /health HTTP/1.1\r\nHost : localhost\r\n\r\n", "400"},
    {"GET /health HTTP/1.1\r\n Host: localhost\r\n\r\n", "400"},
    {post + "A: b\rHost: c\r\n\r\n", "400"},
    {post + "Host: other.test\r\n\r\n", "400"},
    {post + "Authorization: a\r\nAuthorization: b\r\n\r\n", "400"},
    {post + "Content-Length: -1\r\n\r\n", "400"},
    {post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", "400"},
    {post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "400"},
    {post + "Transfer-Encoding: gzip\r\n\r\n", "400"},
    {post + "Transfer-Encoding: gzip\r\nContent-Length: 0\r\n\r\n", "400"},
    {post + "Transfer-Encoding: chunked, gzip\r\n\r\n", "400"},
    {post + "Transfer-Encoding: gzip, chunked\r\n\r\n", "501"},
    {post + "Transfer-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n", "501"},
    {post + "Content-Encoding: gzip\r\n\r\n", "415"},
    {"POST /entities HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", "400"},
    {chunked + "\r\n", "400"},
    {chunked + "0x1\r\n", "400"},
    {chunked + "1\n", "400"},
    {chunked + "1\r\n{}\r\n", "400"},
    {chunked + "C9\r\n", "413"},
    {chunked + "1\r\n{\r\nFFFFFFFFFFFFFFFF\r\n", "413"},
    {chunked + "10000000000000000\r\n", "413"},
    {post + "Content-Length: 201\r\n\r\n", "413"},
    {"GET /" + std::string(400, 'x'), "414"},
    {post + "A: " + std::string(400, 'x'), "431"},
    {chunked + "1;" + std::string(400, 'x'), "431"},
    {chunked + "0\r\nA: " + std::string(400, 'x'), "431"},
};

TEST(Http, ARequestIsReadHoweverItArrivesAndEndsWhereItShould) {
  for (const auto& [sent, seen] : accepted) {
    const std::string reply = try_http(sent);
    EXPECT_THAT(reply, EndsWith(seen)) << sent;
    const bool is_old = sent.find("HTTP/1.0") != std::string::npos;
    EXPECT_EQ(try_http(sent + health), is_old ? reply : reply + try_http(health)) << sent;
  }
}

TEST(Http, ARefusalReachesNoRouteAndEndsTheConnection) {
  for (const auto& [sent, status] : refused) {
    const std::string replies = try_http(sent + health);
    EXPECT_THAT(replies, StartsWith("HTTP/1.1 " + status)) << sent;
    EXPECT_THAT(replies, HasSubstr("Connection: close")) << sent;
    EXPECT_THAT(replies, EndsWith("\"\n  }\n}\n")) << sent;
  }
}

TEST(Http, TheLimitsHoldToTheByteAndSmallChunksDoNotCountAsHead) {
  const auto head_of_size = [](std::size_t size) {
    return post + "A: " + std::string(size - post.size() - 7, 'x') + "\r\n\r\n";
  };
  EXPECT_THAT(try_http(head_of_size(400)), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(try_http(head_of_size(401)), StartsWith("HTTP/1.1 431"));
  std::string sent = chunked;
  for (int chunk = 0; chunk < 200; ++chunk) sent += "1\r\nx\r\n";
  EXPECT_THAT(try_http(sent + "0\r\n\r\n"), EndsWith('<' + std::string(200, 'x') + '>'));
  EXPECT_THAT(try_http(sent + "1\r\n"), StartsWith("HTTP/1.1 413"));
}

TEST(Http, AFieldThatBeastCouldNotHoldIsRefusedUnderAnyLimit) {
  const std::string field = "A: " + std::string(70'000, 'x') + "\r\n\r\n";
  for (const std::string& start : {post, chunked + "0\r\n"}) {
    EXPECT_THAT(replies_to(start + field, 4096, {.header_bytes = 1'000'000}),
                StartsWith("HTTP/1.1 431"));
  }
}

TEST(Http, HeadGetsTheLengthButNeverABody) {
  const std::string whole = try_http(health);
  EXPECT_EQ(try_http("HEAD" + health.substr(3)), whole.substr(0, whole.find("<GET>")));
  EXPECT_THAT(try_http("HEAD / HTTP/1.1\r\n\r\n"), EndsWith("\r\n\r\n"));
}

TEST(Http, AnOldClientKeepsItsConnectionOnlyIfItAsks) {
  EXPECT_THAT(try_http("GET / HTTP/1.0\r\n\r\n"), HasSubstr("Connection: close"));
  EXPECT_THAT(try_http("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n" + health),
              EndsWith("</health><><>"));
}

TEST(Http, MutatedRequestsGetTheSameRepliesHoweverTheyArrive) {
  constexpr std::array<std::string_view, 10> likely{"\r\n", "\n", "\r", "0", "F",
                                                    ";",    ":",  " ",  "%", {"\0", 1}};
  constexpr int rounds = 600;
  std::mt19937 random(9112);
  int malformed = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Exchange>& seeds = round % 4 == 0 ? refused : accepted;
    std::string bytes = seeds[random() % seeds.size()].sent + health;
    for (auto edits = 1 + (random() % 2); edits != 0; --edits) {
      const std::size_t at = random() % bytes.size();
      bytes.replace(at, random() % 3, likely[random() % likely.size()]);
    }
    malformed += try_http(bytes).starts_with("HTTP/1.1 400") ? 1 : 0;
  }
  EXPECT_TRUE(malformed > rounds / 10 && malformed < rounds * 9 / 10) << malformed;
}

}  // namespace tarn::test::serving::protocol
