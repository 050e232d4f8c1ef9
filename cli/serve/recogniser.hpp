#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cli/feature_options.hpp"
#include "sketches/strokes.hpp"
#include "sketchwarp/read.hpp"
#include "sketchwarp/search.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::cli {

/// Answers the drawing page in JSON, which docs/serve.md describes. It is immutable, so threads share it.
class Recogniser {
public:
    static constexpr std::size_t max_k = 50;
    static constexpr std::size_t max_points = 20'000;

    /// The references are labelled sketches, and the operands their features. Both must outlive this object.
    Recogniser(const Input& references, const Operands& operands, Features features, Vote vote);

    /// The largest k that `recognise` takes.
    std::size_t most_neighbours() const;

    std::string describe(std::size_t k) const;

    /// Takes one line of Quick, Draw! ndjson, at any scale. Throws Error for anything else, or for a bad k.
    std::string recognise(std::string_view ndjson, std::size_t k) const;

private:
    /// Where the references usually lie, and how they were simplified.
    struct Form {
        Position corner;
        double side = 0;
        double tolerance = 0;
        bool whole_numbers = false;
    };

    static Form form_of(const Input& references);
    Drawing conformed(Drawing drawing) const;

    const Dataset& sketches_;
    Features features_;
    Vote vote_;
    Classes classes_;
    Form form_;
    Index index_;
};

}  // namespace sketchwarp::cli
