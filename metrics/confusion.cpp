#include "sketchwarp/confusion.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {

ConfusionMatrix::ConfusionMatrix(std::vector<std::string> classes)
    : classes_(std::move(classes)), row_totals_(classes_.size()), column_totals_(classes_.size()) {}

void ConfusionMatrix::add(std::size_t truth, std::size_t predicted, std::size_t count) {
    if (std::max(truth, predicted) >= classes_.size()) {
        fail("a matrix of {} classes has no cell ({}, {})", classes_.size(), truth, predicted);
    }
    if (count == 0) return;
    cells_[{truth, predicted}] += count;
    row_totals_[truth] += count;
    column_totals_[predicted] += count;
    total_ += count;
}

std::size_t ConfusionMatrix::at(std::size_t truth, std::size_t predicted) const {
    const auto cell = cells_.find({truth, predicted});
    return cell == cells_.end() ? 0 : cell->second;
}

Outcomes ConfusionMatrix::outcomes(std::size_t positive) const {
    const double right = at(positive, positive);
    const double extra = column_total(positive) - right;
    const double missed = row_total(positive) - right;
    return {right, extra, missed, total_ - right - extra - missed};
}

ConfusionMatrix confusion_matrix(std::span<const std::string> truth, std::span<const std::string> predicted) {
    if (truth.size() != predicted.size()) fail("{} predictions for {} labels", predicted.size(), truth.size());
    std::vector<std::string> labels(truth.begin(), truth.end());
    labels.insert(labels.end(), predicted.begin(), predicted.end());
    Classes classes = find_classes(labels);
    ConfusionMatrix matrix(std::move(classes.names));
    for (std::size_t i = 0; i < truth.size(); ++i) matrix.add(classes.of[i], classes.of[truth.size() + i]);
    return matrix;
}

Value accuracy(const ConfusionMatrix& matrix) {
    std::size_t right = 0;
    for (std::size_t i = 0; i < matrix.classes().size(); ++i) right += matrix.at(i, i);
    return ratio(right, matrix.total());
}

Value kappa(const ConfusionMatrix& matrix) {
    const double total = matrix.total();
    double observed = 0;
    double by_chance = 0;
    for (std::size_t i = 0; i < matrix.classes().size(); ++i) {
        observed += total * matrix.at(i, i);
        by_chance += static_cast<double>(matrix.row_total(i)) * matrix.column_total(i);
    }
    return ratio(observed - by_chance, total * total - by_chance);
}

ChiSquared chi_squared(const ConfusionMatrix& matrix) {
    if (matrix.total() == 0) return {};
    const double total = matrix.total();
    double statistic = 0;
    // An empty cell adds its expected count. Kept times the total, their sum is a whole number.
    double expected_in_empty_cells = total * total;
    for (const auto& [cell, count] : matrix.cells()) {
        const double product = static_cast<double>(matrix.row_total(cell.first)) * matrix.column_total(cell.second);
        const double expected = product / total;
        statistic += (count - expected) * (count - expected) / expected;
        expected_in_empty_cells -= product;
    }
    std::vector<double> rows;
    std::vector<double> columns;
    for (std::size_t i = 0; i < matrix.classes().size(); ++i) {
        if (matrix.row_total(i) > 0) rows.push_back(matrix.row_total(i));
        if (matrix.column_total(i) > 0) columns.push_back(matrix.column_total(i));
    }
    return {statistic + expected_in_empty_cells / total, (rows.size() - 1) * (columns.size() - 1),
            std::ranges::min(rows) * std::ranges::min(columns) / total};
}

}  // namespace sketchwarp
