// A small HTTP server on the loopback address. The library behind it is loaded only when it is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp::cli {

struct HttpRequest {
    std::string_view body;
    /// The value of a parameter in the address, or nothing.
    std::function<std::string(const char* name)> parameter;
};

struct HttpRoute {
    /// GET, which also serves HEAD, or POST.
    std::string method;
    /// A slash and at most 32 small letters.
    std::string path;
    /// The media type of the answer.
    std::string type;
    /// Called from several threads at once. What it throws is the client's fault, and is sent with status 400.
    std::function<std::string(const HttpRequest&)> answer;
};

/// Its routes are given only requests that are addressed to this machine by name, and only bodies of JSON within the
/// limit.
struct HttpService {
    static constexpr std::size_t max_body_bytes = 1 << 20;

    /// 0 means any free port.
    std::uint16_t port = 0;
    std::function<void(int port)> started;
    std::vector<HttpRoute> routes;
};

/// Serves until the process ends. Throws Error if it cannot listen.
void serve_http(const HttpService& service);

/// What the module exports. It returns only on failure, with the value of errno.
extern "C" int sketchwarp_listen(const HttpService& service);

}  // namespace sketchwarp::cli
