#include <numeric>
#include <sstream>

#include "sketchwarp/read.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp {
namespace {

using namespace testing;

DatasetPair read_ucr(const std::string& name) {
    const std::filesystem::path folder = real_data("ucr") / name;
    return read_pair(folder / (name + "_TRAIN.tsv"), folder / (name + "_TEST.tsv"));
}

Dataset first_few(const Dataset& data, std::size_t count) {
    std::vector<std::size_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return data.select(indices);
}

std::size_t errors_of(const DatasetPair& data, const Options& options) {
    const SearchResult result = Index(data.references, options).search(data.queries, 1);
    std::size_t errors = 0;
    for (std::size_t q = 0; q < data.queries.size(); ++q)
        errors += data.references.label(result.of(q)[0].index) != data.queries.label(q);
    return errors;
}

double error_rate(const DatasetPair& data, const Window& window) {
    return static_cast<double>(errors_of(data, {.window = window})) / static_cast<double>(data.queries.size());
}

std::vector<std::string> cells_of(const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
    return cells;
}

/// The cells of a data set's row in the archive's table.
std::vector<std::string> published_row(const std::string& name) {
    std::ifstream table(real_data("ucr/DataSummary.csv"));
    std::string line;
    while (std::getline(table, line) && line.find(',' + name + ',') == std::string::npos) {
    }
    return cells_of(line);
}

}  // namespace

TEST_CASE("every kernel gives naive's neighbours on real data", "[.][data]") {
    const std::size_t threads = GENERATE(1, 2);
    const Dataset sketches = first_few(read_dataset(real_data("course/testset.txt")), 3);
    check_kernels_agree(read_dataset(real_data("course/trainingsetverylarge.txt")), first_few(sketches, 1), 7,
                        {.threads = threads});
    check_kernels_agree(read_dataset(real_data("course/trainingset.txt")), sketches, 3,
                        {.cost = Cost::euclidean, .window = Window::parse("10%"), .threads = threads});
    for (const std::string name : {"GunPoint", "ECG200", "PickupGestureWiimoteZ"}) {
        const DatasetPair data = read_ucr(name);
        check_kernels_agree(data.references, first_few(data.queries, 3), 2, {.threads = threads});
    }
}

TEST_CASE("the UCR archive's published error rates", "[.][data]") {
    const std::string name = GENERATE("ACSF1", "ArrowHead", "CBF", "Coffee", "ECG200", "GunPoint", "ItalyPowerDemand",
                                      "OSULeaf", "SwedishLeaf", "SyntheticControl", "Trace");
    INFO(name);
    const DatasetPair data = read_ucr(name);
    const std::vector<std::string> row = published_row(name);
    const auto published = [&](std::size_t column) {
        const std::string& cell = row.at(column);
        return Approx(std::stod(cell.substr(cell.find('0')))).margin(5e-5);  // One starts with a no-break space.
    };
    const int learned_percent = std::stoi(row.at(8).substr(row.at(8).find('(') + 1));
    CHECK(error_rate(data, Window::of_radius(0)) == published(7));
    CHECK(error_rate(data, Window::parse(std::to_string(learned_percent) + '%')) == published(8));
    CHECK(error_rate(data, {}) == published(9));
}

TEST_CASE("the published counts of right answers under the other measures", "[.][data]") {
    std::ifstream table(real_data("ucr/published_elastic.csv"));
    std::size_t checked = 0;
    for (std::string line; std::getline(table, line);) {
        const std::vector<std::string> row = cells_of(line);  // dataset, measure, cost, window, correct, total
        if (row.at(0) == "dataset") continue;
        INFO(line);
        const Options options{.cost = parse_cost(row.at(2)),
                              .window = Window::parse(row.at(3)),
                              .measure = ElasticMeasure::parse(row[1])};
        CHECK(errors_of(read_ucr(row[0]), options) == std::stoul(row.at(5)) - std::stoul(row[4]));
        ++checked;
    }
    CHECK(checked == 60);
}

}  // namespace sketchwarp
