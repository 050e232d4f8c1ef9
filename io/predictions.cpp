#include "io/predictions.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/name_index.hpp"

namespace sketchwarp {
namespace {

/// The class of a column named score_for_<class>, whatever stands between the words.
std::optional<std::string> scored_class(const std::string& column) {
    constexpr std::string_view last_word = "for";
    const std::size_t word = lower_case(column).find(last_word);
    if (word == std::string::npos || name_key(column.substr(0, word)) != "score") return std::nullopt;
    std::string_view name = std::string_view(column).substr(word + last_word.size());
    if (name.find_first_of("_ -.") == 0) name.remove_prefix(1);
    if (name.empty()) return std::nullopt;
    return canonical_label(name);
}

/// Adds the columns of scores, still empty, and returns where each is in the table.
std::vector<std::size_t> find_score_columns(const TableReader& table, std::vector<ScoreColumn>& columns) {
    std::vector<std::size_t> positions;
    NameIndex seen;
    for (std::size_t i = 0; i < table.header().size(); ++i) {
        const std::optional<std::string> name = scored_class(table.header()[i]);
        if (!name) continue;
        if (seen[*name] < columns.size()) table.fail("two columns hold scores for {}", excerpt(*name));
        columns.push_back({*name, {}});
        positions.push_back(i);
    }
    if (const auto score = table.column({"score", "y_score"})) {
        if (!columns.empty()) table.fail("give either a column 'score' or columns 'score_for_<class>', not both");
        columns.emplace_back();
        positions.push_back(*score);
    }
    return positions;
}

/// Infinities are allowed: a class with no neighbour is infinitely far.
double read_score(TableReader& table, std::size_t column) {
    const double score = table.parse_number(table.text(column)).value_or(NAN);
    return std::isnan(score) ? table.number(column) : score;
}

}  // namespace

Predictions read_predictions(TableReader& table) {
    const TableReader::Names truth_names{"true", "y_true", "truth", "actual"};
    if (!table.find_header(truth_names)) fail("{}: no header has a column 'true'", table.name());
    const std::size_t truth = table.require_column(truth_names);
    const std::optional<std::size_t> predicted = table.column({"predicted", "y_pred", "prediction"});
    Predictions predictions;
    const std::vector<std::size_t> scores = find_score_columns(table, predictions.columns);
    if (!predicted && scores.empty())
        table.fail("the header needs a column 'predicted', 'score' or 'score_for_<class>'");

    NameIndex classes;
    while (table.next()) {
        if (std::ranges::equal(table.cells(), table.header())) continue;
        table.require_no_extra_cells();
        predictions.truth.push_back(classes[table.filled_text(truth)]);
        if (predicted) predictions.predicted.push_back(classes[table.filled_text(*predicted)]);
        for (std::size_t i = 0; i < scores.size(); ++i)
            predictions.columns[i].scores.push_back(read_score(table, scores[i]));
    }
    if (predictions.truth.empty()) fail("{}: has no rows below its header", table.name());
    predictions.classes = classes.names();
    return predictions;
}

Predictions read_predictions(const std::filesystem::path& path) {
    TableReader table(path);
    return read_predictions(table);
}

}  // namespace sketchwarp
