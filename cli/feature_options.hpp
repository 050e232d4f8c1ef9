// What the commands that recognise share: the features that they compare, and the vote.
#pragma once

#include <array>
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

    /// Takes the `Input::features` of the references, or of the queries. Unless those are raw, they become the features
    /// to compare, and `prepare` leaves that input as it is. Throws UsageError if others were asked for.
    void adopt(const std::string& held, std::string_view input_name, bool of_queries = false);

    /// For `reconcile` and `require_comparable`.
    Comparison comparison(bool labels = false) const { return {!features_.normalises(), labels}; }

    /// The result refers to the arguments, which `raw` does not copy, and to this object. The same data set may be
    /// given twice. The default cost follows from both, so it does not depend on their order.
    Operands prepare(const Dataset& references, const Dataset& queries, Options options);

private:
    const Dataset& apply(const Dataset& data, bool is_made);

    Features features_;
    /// Who asked for the features, if they are more than a default.
    std::string source_;
    /// Whether the references, and the queries, are features already.
    std::array<bool, 2> are_made_{};
    std::deque<Dataset> made_;
};

/// Declares --vote.
void declare_vote(Arguments& arguments, Vote& vote);

}  // namespace sketchwarp::cli
