#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace httplib {
class Server;
}

namespace crnn::app {

struct HttpRequest {
  bool is_post = false;
  std::string path;  ///< After the token and its slash.
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string type;
  std::string body;
};

/// Serves one user's browser on this machine, and nobody else.
///
/// Other machines are kept out by listening on loopback alone, other users by a random token in
/// every path, and other sites' pages by the Host and Origin headers.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// Port 0 is any free one. Throws InputError.
  explicit HttpServer(int port);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Waits for the requests that have begun.
  ~HttpServer();

  /// The server's URL, including the token.
  std::string address() const;
  /// Calls `handler` from now on, on several threads.
  void start(Handler handler);

 private:
  std::unique_ptr<httplib::Server> server_;
  std::string prefix_;
  int port_;
  std::jthread listener_;
};

}  // namespace crnn::app
