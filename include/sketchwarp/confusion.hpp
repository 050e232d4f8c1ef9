// Counts of true against predicted classes, and the measures that follow from them.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sketchwarp/value.hpp"

namespace sketchwarp {

/// The four outcomes for one class. Detection has no true negatives.
struct Outcomes {
    double true_positives = 0;
    double false_positives = 0;
    double false_negatives = 0;
    Value true_negatives{};

    Value precision() const { return ratio(true_positives, true_positives + false_positives); }
    Value recall() const { return ratio(true_positives, true_positives + false_negatives); }
    Value f1() const { return ratio(2 * true_positives, 2 * true_positives + false_positives + false_negatives); }
    Value false_positive_rate() const {
        return true_negatives ? ratio(false_positives, false_positives + *true_negatives) : Value();
    }
    Value false_negative_rate() const { return ratio(false_negatives, true_positives + false_negatives); }
    Value false_discovery_rate() const { return ratio(false_positives, true_positives + false_positives); }
};

/// A row for each true class and a column for each predicted one. Only the cells that are not 0 take memory.
class ConfusionMatrix {
public:
    /// Counts by (row, column).
    using Cells = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;

    explicit ConfusionMatrix(std::vector<std::string> classes = {});

    /// Both are positions in `classes()`.
    void add(std::size_t truth, std::size_t predicted, std::size_t count = 1);

    const std::vector<std::string>& classes() const { return classes_; }
    const Cells& cells() const { return cells_; }
    std::size_t at(std::size_t truth, std::size_t predicted) const;
    std::size_t row_total(std::size_t truth) const { return row_totals_[truth]; }
    std::size_t column_total(std::size_t predicted) const { return column_totals_[predicted]; }
    std::size_t total() const { return total_; }

    /// Of one class against the rest.
    Outcomes outcomes(std::size_t positive) const;

private:
    std::vector<std::string> classes_;
    Cells cells_;
    std::vector<std::size_t> row_totals_;
    std::vector<std::size_t> column_totals_;
    std::size_t total_ = 0;
};

/// Over every class in either list, ordered as by `find_classes`. Throws Error if the lists differ in length.
ConfusionMatrix confusion_matrix(std::span<const std::string> truth, std::span<const std::string> predicted);

Value accuracy(const ConfusionMatrix& matrix);

/// Cohen's agreement beyond chance.
Value kappa(const ConfusionMatrix& matrix);

/// Pearson's test of independence, without empty rows and columns and with no continuity correction.
struct ChiSquared {
    Value statistic;
    std::size_t degrees_of_freedom = 0;
    /// The test is unreliable if this is below 5.
    double least_expected_count = 0;
};

ChiSquared chi_squared(const ConfusionMatrix& matrix);

}  // namespace sketchwarp
