#include "cli/feature_options.hpp"

#include <fmt/core.h>

namespace sketchwarp::cli {

void FeatureOptions::declare(Arguments& arguments, std::string_view usual) {
    features_ = Features::parse(usual);
    arguments
        .add(
            "--features", [this](const std::string& text) { features_ = Features::parse(text); },
            fmt::format("What to compare: raw, sketch, znorm, derivative, or steps joined by + (default: {})", usual))
        .shown_as("NAME");
}

Operands FeatureOptions::prepare(const Dataset& references, const Dataset& queries, Options options) {
    const Dataset& first = apply(references);
    const Dataset& second = &queries == &references ? first : apply(queries);
    options.cost = Distance::of(options, first.kind(), second.kind()).cost;
    return {first, second, std::move(options)};
}

const Dataset& FeatureOptions::apply(const Dataset& data) {
    return features_.is_raw() ? data : made_.emplace_back(features_.apply(data));
}

void declare_vote(Arguments& arguments, Vote& vote) {
    arguments
        .add(
            "--vote", [&vote](const std::string& name) { vote = parse_vote(name); },
            "majority (the default), or weighted by 1 / distance")
        .shown_as("NAME");
}

}  // namespace sketchwarp::cli
