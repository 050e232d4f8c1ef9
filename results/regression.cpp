#include "results/regression.hpp"

#include <Eigen/Cholesky>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace sketchwarp::results {

double student_t95(std::size_t degrees_of_freedom) {
    // By default Boost works in long double, which is slower to compile and to set up when the program starts.
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    return quantile(boost::math::students_t_distribution<double, InDoubles>(degrees_of_freedom), 0.975);
}

std::vector<Estimate> least_squares(std::span<const std::vector<double>> columns, std::span<const double> y) {
    using Vector = Eigen::Map<const Eigen::VectorXd>;
    const auto rows = std::ssize(y);
    const auto count = std::ssize(columns);
    if (rows < count) return {};

    // With columns of unit length, the normal equations of a few terms are conditioned well enough.
    Eigen::MatrixXd design(rows, count);
    Eigen::VectorXd lengths(count);
    for (Eigen::Index j = 0; j < count; ++j) {
        lengths[j] = Vector(columns[j].data(), rows).norm();
        if (!std::isnormal(lengths[j])) return {};
        design.col(j) = Vector(columns[j].data(), rows) / lengths[j];
    }
    const Eigen::LDLT<Eigen::MatrixXd> normal(design.transpose().lazyProduct(design));
    if (normal.vectorD().minCoeff() < 1e-10) return {};
    const Eigen::VectorXd solution =
        normal.solve(Eigen::VectorXd(design.transpose().lazyProduct(Vector(y.data(), rows))));

    const auto freedom = static_cast<std::size_t>(rows - count);
    const double residual = (design.lazyProduct(solution) - Vector(y.data(), rows)).norm();
    const double reach = freedom == 0 ? NAN : student_t95(freedom) * residual / std::sqrt(static_cast<double>(freedom));
    std::vector<Estimate> estimates;
    for (Eigen::Index j = 0; j < count; ++j) {
        const Eigen::VectorXd inverse = normal.solve(Eigen::VectorXd(Eigen::VectorXd::Unit(count, j)));
        const double value = solution[j] / lengths[j];
        const double margin = reach * std::sqrt(inverse[j]) / lengths[j];
        estimates.push_back({value, value - margin, value + margin});
    }
    return estimates;
}

}  // namespace sketchwarp::results
