#include <httplib.h>

#include <cerrno>
#include <optional>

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

/// Decided from the headers, before any body is read.
std::optional<HttpReply> refusal(const httplib::Request& request) {
    const auto refuse = [](int status, const char* cause) { return HttpReply{status, "text/plain", cause}; };
    if (!names_this_machine(request.get_header_value("Host"))) return refuse(403, "the host must be localhost");
    if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
        return refuse(411, "the body must be plain, with a stated length");
    }
    if (request.method == "GET" || request.method == "HEAD") return std::nullopt;
    if (request.method != "POST") return refuse(405, "the method must be GET or POST");
    if (!request.has_header("Content-Length")) return refuse(411, "the body must have a stated length");
    // Other sites cannot post this type without asking first, and are not given leave.
    if (!request.get_header_value("Content-Type").starts_with("application/json")) {
        return refuse(415, "the body must be application/json");
    }
    return std::nullopt;
}

void send(const HttpReply& reply, httplib::Response& response) {
    response.status = reply.status;
    // The library compresses plain content, which takes longer than a search and gains nothing on one machine.
    response.set_content_provider(reply.body.size(), reply.type + "; charset=utf-8",
                                  [body = reply.body](std::size_t at, std::size_t size, httplib::DataSink& sink) {
                                      return at < body.size() &&
                                             sink.write(body.data() + at, std::min(size, body.size() - at));
                                  });
}

void configure(httplib::Server& server) {
    server.set_payload_max_length(HttpService::max_body_bytes);
    // One request a connection, so that the unread body of a refused request is never taken for the next request.
    server.set_keep_alive_max_count(1);
    server.set_tcp_nodelay(true);
    // The default, SO_REUSEPORT, would let two servers share a port and answer in turn.
    server.set_socket_options([](int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server.set_default_headers({
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
         "connect-src 'self'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", "no-store"},
    });
    server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
        const std::optional<HttpReply> reply = refusal(request);
        if (reply) send(*reply, response);
        return reply ? httplib::Server::HandlerResponse::Handled : httplib::Server::HandlerResponse::Unhandled;
    });
}

}  // namespace

int sketchwarp_listen(const HttpService& service) {
    const auto answer = [&service](const httplib::Request& request, httplib::Response& response) {
        const auto parameter = [&request](const char* name) { return request.get_param_value(name); };
        send(service.answer({request.method, request.path, request.body, parameter}), response);
    };
    httplib::Server server;
    configure(server);
    server.Get("/[a-z.]{0,32}", answer).Post("/[a-z.]{0,32}", answer);
    const int port = service.port == 0 ? server.bind_to_any_port(loopback) : service.port;
    if (service.port == 0 ? port < 0 : !server.bind_to_port(loopback, port)) return errno;
    service.started(port);
    server.listen_after_bind();
    return errno;
}

}  // namespace sketchwarp::cli
