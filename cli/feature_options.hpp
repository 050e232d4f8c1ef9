// What the commands that recognise share: the features that they compare, and the vote.
#pragma once

#include <deque>
#include <string_view>

#include "cli/command.hpp"
#include "sketchwarp/dataset.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/read.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::cli {

/// The series that DTW is to compare, and the options with their cost filled in.
struct Operands {
    const Dataset& references;
    const Dataset& queries;
    Options options;
};

class FeatureOptions {
public:
    /// Declares --features.
    void declare(Arguments& arguments, std::string_view usual = "raw");

    const Features& features() const { return features_; }
    void set(Features features) { features_ = std::move(features); }

    /// For `DataOptions::read`.
    Comparison comparison(bool labels = false) const { return {!features_.normalises(), labels}; }

    /// The result refers to the arguments, which `raw` does not copy, and to this object. The same data set may be
    /// given twice. The default cost follows from both, so it does not depend on their order.
    Operands prepare(const Dataset& references, const Dataset& queries, Options options);

private:
    const Dataset& apply(const Dataset& data);

    Features features_;
    std::deque<Dataset> made_;
};

/// Declares --vote.
void declare_vote(Arguments& arguments, Vote& vote);

}  // namespace sketchwarp::cli
