#include "cli/feature_options.hpp"

#include <fmt/core.h>

#include "core/fail.hpp"

namespace sketchwarp::cli {

void FeatureOptions::declare(Arguments& arguments, std::string_view usual) {
    features_ = Features::parse(usual);
    arguments
        .add(
            "--features",
            [this](const std::string& text) {
                features_ = Features::parse(text);
                source_ = "--features";
            },
            fmt::format("What to compare: raw, sketch, znorm, derivative, or steps joined by + (default: {})", usual))
        .shown_as("NAME");
}

void FeatureOptions::adopt(const std::string& held, std::string_view input_name, bool of_queries) {
    if (held == "raw") return;
    std::string asked = features_.text();
    std::erase_if(asked, [](char letter) { return letter <= ' '; });
    if (!source_.empty() && asked != held) {
        fail<UsageError>("{} holds the features {}, so it cannot be compared under the features {} of {}", input_name,
                         held, asked, source_);
    }
    features_ = Features::parse(held);
    source_ = input_name;
    are_made_[of_queries ? 1 : 0] = true;
}

Operands FeatureOptions::prepare(const Dataset& references, const Dataset& queries, Options options) {
    const Dataset& first = apply(references, are_made_[0]);
    const Dataset& second = &queries == &references ? first : apply(queries, are_made_[1]);
    options.cost = Distance::of(options, first.kind(), second.kind()).cost;
    return {first, second, std::move(options)};
}

const Dataset& FeatureOptions::apply(const Dataset& data, bool is_made) {
    return is_made || features_.is_raw() ? data : made_.emplace_back(features_.apply(data));
}

void declare_vote(Arguments& arguments, Vote& vote) {
    arguments
        .add(
            "--vote", [&vote](const std::string& name) { vote = parse_vote(name); },
            "majority (the default), or weighted by 1 / distance")
        .shown_as("NAME");
}

}  // namespace sketchwarp::cli
