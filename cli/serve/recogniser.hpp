#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "sketches/strokes.hpp"
#include "sketchwarp/search.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::cli {

/// Labelled sketches that can be searched, whether they are in memory or in a saved index.
struct Gallery {
    /// The nearest, with their sums undivided too. It takes the plain points.
    std::function<SearchResult(const Dataset& queries, std::size_t k)> search;
    std::function<Dataset(std::span<const std::size_t> numbers)> select;
    std::size_t size = 0;
    /// The numbers of up to a thousand of them, evenly spread.
    std::vector<std::size_t> sample;
    /// Lowest first.
    std::vector<std::string> classes;
    std::string features;
    bool had_times = false;
};

/// Answers the drawing page in JSON, which docs/serve.md describes. It is immutable, so threads share it.
class Recogniser {
public:
    static constexpr std::size_t max_k = 50;
    static constexpr std::size_t max_points = 20'000;

    Recogniser(Gallery references, Vote vote);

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

    static Form form_of(const Gallery& references);
    Drawing conformed(Drawing drawing) const;

    Gallery references_;
    Vote vote_;
    Form form_;
};

}  // namespace sketchwarp::cli
