// A small HTTP server on the loopback address. The library behind it is loaded only when it is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace sketchwarp::cli {

struct HttpRequest {
    std::string_view method;
    std::string_view path;
    std::string_view body;
    /// The value of a parameter in the address, or nothing.
    std::function<std::string(const char* name)> parameter;
};

struct HttpReply {
    int status = 200;
    std::string type;
    std::string body;
};

/// It is given only requests that are addressed to this machine by name, and only bodies of JSON within the limit.
/// Its functions do not throw.
struct HttpService {
    static constexpr std::size_t max_body_bytes = 1 << 20;

    /// 0 means any free port.
    std::uint16_t port = 0;
    std::function<void(int port)> started;
    /// Called from several threads at once.
    std::function<HttpReply(const HttpRequest&)> answer;
};

/// Serves until the process ends. Throws Error if it cannot listen.
void serve_http(const HttpService& service);

/// What the module exports. It returns only on failure, with the value of errno.
extern "C" int sketchwarp_listen(const HttpService& service);

}  // namespace sketchwarp::cli
