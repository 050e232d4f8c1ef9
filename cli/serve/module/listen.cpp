#include <httplib.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <thread>

#include "cli/serve/http.hpp"

namespace sketchwarp::cli {
namespace {

constexpr const char* loopback = "127.0.0.1";

/// A page from elsewhere can point its own name at this address, but cannot change the name that the browser sends.
/// Any port is accepted, as a tunnel changes it.
bool names_this_machine(const std::string& host) {
    const std::string name = host.substr(0, host.find(':'));
    return name == loopback || strcasecmp(name.c_str(), "localhost") == 0;
}

struct Reply {
    int status = 200;
    std::string body;
    std::string type = "text/plain";
    /// The methods that the path takes, for status 405.
    std::string allowed{};
};

const HttpRoute* find_route(const HttpService& service, const httplib::Request& request) {
    const auto route = std::ranges::find(service.routes, request.path, &HttpRoute::path);
    return route == service.routes.end() ? nullptr : &*route;
}

/// Decided from the headers, before any body is read.
std::optional<Reply> refusal(const HttpRoute* route, const httplib::Request& request) {
    if (!names_this_machine(request.get_header_value("Host"))) return Reply{403, "the host must be localhost"};
    if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
        return Reply{411, "the body must be plain, with a stated length"};
    }
    if (route == nullptr || route->method != "POST" || request.method != "POST") return std::nullopt;
    if (!request.has_header("Content-Length")) return Reply{411, "the body must have a stated length"};
    // Other sites cannot post this type without asking first, and are not given leave.
    if (!request.get_header_value("Content-Type").starts_with("application/json")) {
        return Reply{415, "the body must be application/json"};
    }
    return std::nullopt;
}

Reply answer(const HttpRoute* route, const httplib::Request& request) {
    if (route == nullptr) return {404, "there is no such page"};
    if (route->method != (request.method == "HEAD" ? "GET" : request.method)) {
        return {405, "the method must be " + route->method, "text/plain",
                route->method == "GET" ? "GET, HEAD" : route->method};
    }
    try {
        const auto parameter = [&request](const char* name) { return request.get_param_value(name); };
        return {200, route->answer({request.body, parameter}), route->type};
    } catch (const std::exception& error) {
        return {400, error.what()};
    }
}

/// A body is read even if it is not wanted: closing a connection with bytes unread would reset it.
bool has_body_to_read(const httplib::Request& request) {
    const std::string& method = request.method;
    return request.has_header("Content-Length") &&
           (method == "POST" || method == "PUT" || method == "PATCH" || method == "DELETE");
}

void send(const Reply& reply, httplib::Response& response) {
    response.status = reply.status;
    if (!reply.allowed.empty()) response.set_header("Allow", reply.allowed);
    // The library compresses plain content, which takes longer than a search and gains nothing on one machine.
    response.set_content_provider(reply.body.size(), reply.type + "; charset=utf-8",
                                  [body = reply.body](std::size_t at, std::size_t size, httplib::DataSink& sink) {
                                      return sink.write(body.data() + at, size);
                                  });
}

/// A connection holds its thread while it is idle, so any fixed number of threads could all be kept waiting.
class ThreadPerConnection : public httplib::TaskQueue {
public:
    /// Void in older releases of the library, and bool in newer ones.
    using Accepted = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));

    Accepted enqueue(std::function<void()> serve_connection) override {
        try {
            std::thread(serve_connection).detach();
        } catch (const std::system_error&) {
            serve_connection();  // The system has no thread to spare, so later clients wait.
        }
        return static_cast<Accepted>(true);
    }

    void shutdown() override {}
};

void configure(httplib::Server& server) {
    server.new_task_queue = [] { return new ThreadPerConnection; };
    server.set_payload_max_length(HttpService::max_body_bytes);
    // One request a connection, so that the unread body of a refused request is never taken for the next request.
    server.set_keep_alive_max_count(1);
    server.set_tcp_nodelay(true);
    server.set_default_headers({
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
         "connect-src 'self'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", "no-store"},
        {"Accept-Ranges", "none"},
    });
}

void add_routes(httplib::Server& server, const HttpService& service) {
    server.set_pre_routing_handler([&service](const httplib::Request& request, httplib::Response& response) {
        // Every answer is sent whole, as RFC 9110 allows. The library would cut it to the range, and has no switch.
        const_cast<httplib::Request&>(request).ranges.clear();
        const HttpRoute* const route = find_route(service, request);
        const std::optional<Reply> refused = refusal(route, request);
        if (!refused && has_body_to_read(request)) return httplib::Server::HandlerResponse::Unhandled;
        send(refused ? *refused : answer(route, request), response);
        return httplib::Server::HandlerResponse::Handled;
    });
    const httplib::Server::Handler after_body = [&service](const httplib::Request& request,
                                                           httplib::Response& response) {
        send(answer(find_route(service, request), request), response);
    };
    const std::string path = "/[a-z]{0,32}";
    server.Post(path, after_body).Put(path, after_body).Patch(path, after_body).Delete(path, after_body);
}

}  // namespace

int sketchwarp_listen(const HttpService& service) {
    httplib::Server server;
    configure(server);
    add_routes(server, service);
    int listener = -1;
    server.set_socket_options([&listener](int socket) {
        listener = socket;
        // The default, SO_REUSEPORT, would let two servers share a port and answer in turn.
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    const int port = service.port == 0 ? server.bind_to_any_port(loopback) : service.port;
    if (service.port == 0 ? port < 0 : !server.bind_to_port(loopback, port)) return errno;
    // The library lets only five connections wait to be accepted, and the kernel drops the rest.
    if (listen(listener, SOMAXCONN) != 0) return errno;
    service.started(port);
    server.listen_after_bind();
    return errno;
}

}  // namespace sketchwarp::cli
