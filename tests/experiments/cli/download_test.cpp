#include <arpa/inet.h>
#include <atomic>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

#include <gramsmith/experiments/cli/fetch.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"
#include "support/environment.hpp"

namespace gramsmith::test {
namespace {

/// A web server on the loopback address that gives these replies in turn, and then the last again.
class ScriptedServer {
 public:
  explicit ScriptedServer(Strings replies) : replies_(std::move(replies)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof(address);
    auto* general = reinterpret_cast<sockaddr*>(&address);
    REQUIRE((bind(socket_, general, size) == 0 && listen(socket_, 1) == 0 &&
             getsockname(socket_, general, &size) == 0));
    port_ = ntohs(address.sin_port);
    thread_ = std::thread([this] { serve(); });
  }
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer(ScriptedServer&&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ScriptedServer& operator=(ScriptedServer&&) = delete;
  ~ScriptedServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  [[nodiscard]] std::string address() const { return detail::concat("http://127.0.0.1:", port_); }
  [[nodiscard]] std::size_t requests() const { return requests_; }

 private:
  void serve() {
    for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
      std::string request;
      for (char byte = 0; !request.ends_with("\r\n\r\n") && recv(client, &byte, 1, 0) == 1;) {
        request += byte;
      }
      const std::string& reply = replies_[std::min(requests_++, replies_.size() - 1)];
      send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
    }
  }

  Strings replies_;
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  int port_ = 0;
  std::atomic<std::size_t> requests_ = 0;
  std::thread thread_;
};

struct Fetching : Scratch {
  Environment no_proxy{{{"no_proxy", "*"}}};

  static std::string reply(int status, const std::string& body = "abc") {
    return detail::concat("HTTP/1.1 ", status, " \r\nContent-Length: 3\r\n\r\n", body);
  }

  /// Fetches files that each hold "abc". A mirror has two addresses for each.
  [[nodiscard]] Run fetch(const ScriptedServer& server, const Strings& names) const {
    const std::string sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    std::vector<detail::DataSource> sources;
    for (const std::string& name : names) {
      sources.push_back({name, name, "Its makers", {}, "", {{name, "owner/name/commit/", sum}}});
    }
    std::ostringstream out;
    std::ostringstream err;
    const auto code =
        detail::fetch_sources(sources, {{}, path(""), server.address(), {}}, {out, err});
    return {static_cast<int>(code), out.str(), err.str()};
  }
};

TEST_CASE_FIXTURE(Fetching, "fetch outlasts a busy server, a dropped connection and a cut reply") {
  const ScriptedServer server({reply(503), "", reply(200, "a"), reply(200)});
  const Run run = fetch(server, {"file"});
  CHECK(run.code == 0);
  CHECK(read("file") == "abc");
  CHECK(server.requests() == 4);
  CHECK_MENTIONS(run.err, "503; trying again");
}

TEST_CASE_FIXTURE(Fetching, "fetch gives up on a server that stays down, once for all files") {
  const ScriptedServer server({reply(503)});
  const Run run = fetch(server, {"first", "second"});
  CHECK(run.code == 1);
  CHECK_MENTIONS(run.err, "second: cannot download");
  CHECK(server.requests() == 3 + (2 * 2));
  CHECK(file_count() == 0);
}

TEST_CASE_FIXTURE(Fetching, "fetch does not ask twice for a file that is not there") {
  const ScriptedServer server({reply(404)});
  CHECK(fetch(server, {"file"}).code == 1);
  CHECK(server.requests() == 2);
}

}  // namespace
}  // namespace gramsmith::test
