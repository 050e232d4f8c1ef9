#pragma once

#include <cstddef>
#include <vector>

#include "sketchwarp/measures.hpp"

namespace sketchwarp {

/// Of the values that are defined.
struct Mean {
    double sum = 0;
    std::size_t defined = 0;
    std::size_t left_out = 0;

    void add(Value value) {
        sum += value.value_or(0);
        ++(value ? defined : left_out);
    }

    void add(const Mean& other) {
        sum += other.sum;
        defined += other.defined;
        left_out += other.left_out;
    }

    Score of(const Measure& measure) const {
        return {std::string(measure.name), measure.range.is_count ? sum : ratio(sum, defined), left_out};
    }
};

/// The mean of every measure of a subject, for subjects too many to keep a list of scores for each.
template <class Subject>
class Means {
public:
    Means() {
        for (const Measure& measure : measures()) {
            if (measure.formula_for<Subject>() != nullptr) means_.emplace_back(&measure, Mean());
        }
    }

    void add(const Subject& subject) {
        for (auto& [measure, mean] : means_) mean.add(measure->template formula_for<Subject>()(subject));
    }

    void add(const Means& other) {
        for (std::size_t i = 0; i < means_.size(); ++i) means_[i].second.add(other.means_[i].second);
    }

    void append_to(Scores& scores) const {
        for (const auto& [measure, mean] : means_) scores.push_back(mean.of(*measure));
    }

private:
    std::vector<std::pair<const Measure*, Mean>> means_;
};

}  // namespace sketchwarp
