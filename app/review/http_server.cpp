#include "app/review/http_server.h"

#include <random>

#include <fmt/format.h>
#include <httplib.h>

#include "data/system/input_error.h"

namespace crnn::app {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kMaxBodyBytes = 256'000;

std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

/// Compares in constant time, so that timing does not reveal the secret.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

struct Refusal {
  int status = 0;
  const char* cause = "";
};

/// Decides from the path and headers whether to refuse a request. Any port is accepted in Host,
/// since `ssh -L` changes it.
Refusal refusal_of(const httplib::Request& request, std::string_view prefix) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  if (name != kLoopback && name != "localhost") {
    return {403, "this page is served only as 127.0.0.1 or localhost"};
  }
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    return {403, "the request comes from another site"};
  }
  if (!starts_with_secret(request.path, prefix)) {
    return {403, "open the whole address that crnn review printed; it is new at each start"};
  }
  // Either header would hide the body's real size from the size limit.
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
    return {411, "a request must be sent as it is, with its length"};
  }
  return {};
}

}  // namespace

HttpServer::HttpServer(int port)
    : server_(std::make_unique<httplib::Server>()),
      prefix_("/" + random_token() + "/"),
      port_(port) {
  // The library's default would let a second program listen on the same port.
  server_->set_socket_options([](auto socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server_->set_tcp_nodelay(true);
  // Each connection serves one request. The unread body of a refused request then cannot be parsed
  // as the next request, and an idle tab holds no thread.
  server_->set_keep_alive_max_count(1);
  server_->set_keep_alive_timeout(1);
  server_->set_payload_max_length(kMaxBodyBytes);
  server_->set_default_headers({{"Content-Security-Policy",
                                 "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
                                 "form-action 'none'; frame-ancestors 'none'"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"Cross-Origin-Resource-Policy", "same-origin"},
                                {"Referrer-Policy", "same-origin"},
                                {"Cache-Control", "no-store"}});
  if (port == 0) port_ = server_->bind_to_any_port(kLoopback);
  if (port == 0 ? port_ > 0 : server_->bind_to_port(kLoopback, port)) return;
  throw InputError(fmt::format("cannot listen on port {} of {}: {}", port, kLoopback,
                               std::generic_category().message(errno)),
                   "choose another with --port, or leave that out for a free one");
}

HttpServer::~HttpServer() {
  server_->stop();
}

std::string HttpServer::address() const {
  return fmt::format("http://{}:{}{}", kLoopback, port_, prefix_);
}

void HttpServer::start(Handler handler) {
  server_->set_pre_routing_handler(
      [this](const httplib::Request& request, httplib::Response& response) {
        const auto [status, cause] = refusal_of(request, prefix_);
        if (status == 0) return httplib::Server::HandlerResponse::Unhandled;
        response.status = status;
        response.set_content(cause, "text/plain");
        return httplib::Server::HandlerResponse::Handled;
      });
  const auto answer = [this, handler = std::move(handler)](const httplib::Request& request,
                                                           httplib::Response& response) {
    const auto [status, type, body] =
        handler({request.method == "POST", request.path.substr(prefix_.size()), request.body});
    response.status = status;
    response.set_content(body, type);
  };
  // The bound keeps a long path from a deep recursion in std::regex.
  constexpr const char* kAnyPath = ".{0,200}";
  server_->Get(kAnyPath, answer).Post(kAnyPath, answer);
  listener_ = std::jthread([this] { server_->listen_after_bind(); });
  // `stop` has no effect until the server is running.
  while (!server_->is_running()) std::this_thread::yield();
}

}  // namespace crnn::app
