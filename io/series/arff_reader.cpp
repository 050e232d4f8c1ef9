// Weka's ARFF, as the UCR and UEA archives use it: an attribute a point, or one relational attribute whose rows are
// the dimensions.
#include <algorithm>

#include "core/text.hpp"
#include "io/series/cells.hpp"
#include "io/series/channels.hpp"
#include "io/series/readers.hpp"

namespace sketchwarp {
namespace {

constexpr std::string_view arff_comment_marks = "%";
constexpr std::string_view quotes = "'\"";

enum class Type { numeric, nominal, relational, other };

struct Attribute {
    Type type = Type::numeric;
    bool has_label_name = false;
};

Attribute parse_attribute(std::string_view text) {
    std::string_view name;
    if (text.find_first_of(quotes) == 0) {
        const std::string_view quote = text.substr(0, 1);
        text.remove_prefix(1);
        name = take_until(text, quote);
    } else {
        name = text.substr(0, text.find_first_of(" \t{"));
        text.remove_prefix(name.size());
    }
    text = trim(text);
    const std::string word = lower_case(take_word(text));
    Type type = word.starts_with('{') ? Type::nominal : Type::other;
    if (word == "numeric" || word == "real" || word == "integer") type = Type::numeric;
    if (word == "relational") type = Type::relational;
    return {type, role_of(name) == ColumnRole::label};
}

class ArffReader {
public:
    ArffReader(LineReader& lines, Collector& collector) : lines_(lines), collector_(collector), channels_(lines) {}

    void read() {
        while (read_header_line()) {
        }
        find_label();
        check_attributes();
        while (!collector_.full() && table_.next()) {
            if (!read_plain_row()) read_any_row();
            if (record_.label == "?") record_.label.clear();
            collector_.add(record_);
        }
    }

private:
    /// Returns false at @data.
    bool read_header_line() {
        auto line = lines_.next_filled(arff_comment_marks);
        if (!line) lines_.fail("the file ends before @data");
        if (!line->starts_with('@')) lines_.fail("expected @data before {}", excerpt(*line));
        const std::string tag = lower_case(take_word(*line));
        if (tag == "@end") in_relation_ = false;
        if (tag == "@attribute" && in_relation_) {
            ++relation_length_;
        } else if (tag == "@attribute") {
            in_relation_ = attributes_.emplace_back(parse_attribute(*line)).type == Type::relational;
        }
        return tag != "@data";
    }

    std::size_t count(Type type) const { return std::ranges::count(attributes_, type, &Attribute::type); }

    /// The attribute that is named like a label, else the last one that is nominal, else the last that is text.
    void find_label() {
        const auto rank = [](const Attribute& attribute) {
            if (attribute.type == Type::relational) return 0;
            if (attribute.has_label_name) return 3;
            return attribute.type == Type::nominal ? 2 : attribute.type == Type::other ? 1 : 0;
        };
        if (attributes_.empty()) lines_.fail("no @attribute comes before @data");
        const auto best = std::ranges::max_element(attributes_.rbegin(), attributes_.rend(), {}, rank);
        if (rank(*best) > 0) {
            label_ = attributes_.rend() - best - 1;
        } else if (count(Type::relational) == 0) {
            const auto asked = collector_.options().label_column;
            if (!asked) lines_.fail("every attribute is numeric; give --label-column first, last or none");
            if (asked != LabelColumn::none) label_ = asked == LabelColumn::first ? 0 : attributes_.size() - 1;
        }
        if (label_) attributes_[*label_].type = Type::other;
    }

    void check_attributes() {
        const bool relational = count(Type::relational) > 0;
        if (relational && count(Type::relational) + count(Type::numeric) > 1) {
            lines_.fail("a relational attribute must be the only one that holds values");
        }
        const std::size_t unused = count(Type::nominal) + count(Type::other) - (label_ ? 1 : 0);
        if (unused > 0) collector_.note(fmt::format("{} attributes that are not numeric are not used", unused));
        plain_ = !relational && unused == 0 && label_ == attributes_.size() - 1;
    }

    /// Most files have numbers alone, with the label last.
    bool read_plain_row() {
        if (!plain_ || !table_.plain_numbers(record_.values) || record_.values.size() != attributes_.size())
            return false;
        record_.values.pop_back();
        record_.label = table_.last_text();
        record_.line = lines_.number();
        return true;
    }

    void read_any_row() {
        const auto cells = table_.cells();
        if (cells[0].starts_with('{')) lines_.fail("sparse ARFF rows are not supported");
        if (cells.size() != attributes_.size()) {
            lines_.fail("the row has {} values, but there are {} attributes{}", cells.size(), attributes_.size(),
                        lines_.truncation_hint());
        }
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (attributes_[i].type == Type::numeric) channels_.add_value(cells[i]);
            if (attributes_[i].type != Type::relational) continue;
            for (std::string_view rest = cells[i]; !rest.empty();) channels_.add_list(take_until(rest, "\\n"));
        }
        const bool relational = count(Type::relational) > 0;
        if (!relational) channels_.end_dimension();
        const std::size_t length = channels_.move_into(record_);
        if (relational && length != relation_length_) {
            lines_.fail("the series has {} points, but the relation has {} attributes", length, relation_length_);
        }
        if (label_) record_.label = cells[*label_];
    }

    LineReader& lines_;
    Collector& collector_;
    Channels channels_;
    TableReader table_{lines_, {.separator = ',', .quotes = quotes, .comment_marks = arff_comment_marks}};
    Record record_;
    std::vector<Attribute> attributes_;
    std::optional<std::size_t> label_;
    bool in_relation_ = false;
    std::size_t relation_length_ = 0;
    bool plain_ = false;
};

}  // namespace

void read_arff(LineReader& lines, Collector& collector) { ArffReader(lines, collector).read(); }

}  // namespace sketchwarp
