// Weka's ARFF, as the UCR and UEA archives use it: an attribute a point, or one relational attribute whose rows are
// the dimensions.
#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "io/plain_numbers.hpp"
#include "io/series/pairing.hpp"
#include "io/series/readers.hpp"
#include "io/series/runs.hpp"
#include "io/series/tables/layout.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

constexpr std::string_view arff_comment_marks = "%";

/// Splits a line as Weka does. Commas and white space part the words, a brace is a word of its own, and % starts a
/// comment. Either kind of quote holds a word together, with backslashes to escape. A bare ? becomes an empty word.
void split_words(std::string_view line, const LineReader& lines, std::vector<std::string>& words) {
    words.clear();
    while (true) {
        line.remove_prefix(std::min(line.find_first_not_of(", \t"), line.size()));
        if (line.empty() || line[0] == '%') return;
        std::string& word = words.emplace_back();
        const char quote = line[0];
        if (quote != '\'' && quote != '"') {
            word = line.substr(0, std::max<std::size_t>(line.find_first_of(", \t{}%"), 1));
            line.remove_prefix(word.size());
            if (word == "?") word.clear();
            continue;
        }
        for (line.remove_prefix(1);; line.remove_prefix(2)) {
            const auto ends_run = [quote](char letter) { return letter == quote || letter == '\\'; };
            const std::string_view plain(line.begin(), std::ranges::find_if(line, ends_run));
            word += plain;
            line.remove_prefix(plain.size());
            if (line.starts_with(quote)) break;
            if (line.size() < 2) lines.fail("a quote is never closed{}", lines.truncation_hint());
            const std::size_t control = std::string_view("nrt").find(line[1]);
            word += control == std::string_view::npos ? line[1] : "\n\r\t"[control];
        }
        line.remove_prefix(1);
    }
}

enum class Type { numeric, nominal, relational, other };

struct Attribute {
    Type type = Type::other;
    /// Those of a nominal attribute.
    std::set<std::string> labels{};
};

Attribute attribute_of(std::span<const std::string> type) {
    const std::string word = lower_case(type[0]);
    if (word == "numeric" || word == "real" || word == "integer") return {Type::numeric};
    if (word != "{") return {word == "relational" ? Type::relational : Type::other};
    Attribute attribute{Type::nominal};
    for (const std::string& label : type.subspan(1)) {
        if (label != "}") attribute.labels.insert(canonical_label(label));
    }
    return attribute;
}

class ArffReader {
public:
    ArffReader(LineReader& lines, Collector& collector) : lines_(lines), collector_(collector), runs_(lines) {}

    void read() {
        while (read_header_line()) {
        }
        if (attributes_.empty()) lines_.fail("no @attribute comes before @data");
        choose_attributes();
        while (!collector_.full()) {
            const auto line = lines_.next_filled(arff_comment_marks);
            if (!line) return;
            if (!read_plain_row(*line)) read_any_row(*line);
            check_label();
            collector_.add(record_);
        }
    }

private:
    /// Returns false at @data.
    bool read_header_line() {
        const auto line = lines_.next_filled(arff_comment_marks);
        if (!line) lines_.fail("the file ends before @data");
        if (!line->starts_with('@')) lines_.fail("expected @data before {}", excerpt(*line));
        if (lower_case(*line).starts_with("@relation")) return true;
        split_words(*line, lines_, words_);
        const std::string tag = lower_case(words_[0]);
        if (tag == "@end") in_relation_ = false;
        if (tag != "@attribute") return tag != "@data";
        if (words_.size() < 3) lines_.fail("an attribute needs a name and a type");
        if (in_relation_) return ++relation_length_ > 0;
        names_.push_back(words_[1]);
        in_relation_ = attributes_.emplace_back(attribute_of(std::span(words_).subspan(2))).type == Type::relational;
        return true;
    }

    /// The attributes that the user named, or else those whose names give them the role.
    Positions find(ColumnRole role, const std::vector<std::string>& given) const {
        Positions found = find_names(given, names_);
        if (!given.empty() && lower_case(given[0]) == "none") return {};
        if (!given.empty() && std::ranges::count(found, names_.size()) == 0) return found;
        if (!given.empty() && !collector_.options().names_are_optional)
            lines_.fail("there is no attribute {}", listed(given));
        found.clear();
        for (std::size_t i = 0; i < names_.size(); ++i) {
            if (roles_[i] == role && attributes_[i].type != Type::relational) found.push_back(i);
        }
        return found;
    }

    void choose_attributes() {
        const ReadOptions& options = collector_.options();
        roles_ = roles_of(names_);
        ids_ = find(ColumnRole::id, options.id_columns);
        const Positions labels = find(ColumnRole::label, options.label_name.empty() ? std::vector<std::string>()
                                                                                    : std::vector{options.label_name});
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const Type type = attributes_[i].type;
            const bool is_key =
                std::ranges::count(ids_, i) + std::ranges::count(labels, i) > 0 || roles_[i] == ColumnRole::id;
            if (type == Type::relational || (type == Type::numeric && !is_key && roles_[i] != ColumnRole::clock))
                values_.push_back(i);
        }
        if (values_.empty()) lines_.fail("no attribute holds values");
        is_relational_ = std::ranges::count(attributes_, Type::relational, &Attribute::type) > 0;
        label_ = labels.empty() ? find_unnamed_label() : labels.back();
        if (label_) std::erase(values_, *label_);
        if (is_relational_ && values_.size() > 1)
            lines_.fail("a relational attribute must be the only one that holds values");
        is_plain_ = !is_relational_ && values_.size() + 1 == names_.size() && label_ == values_.size();
        for (std::size_t i = 0; values_.size() + (label_ ? 1 : 0) < names_.size() && i < names_.size(); ++i) {
            if (std::ranges::binary_search(values_, i)) continue;
            collector_.account_for(excerpt(names_[i]), i == label_                       ? "label"
                                                       : std::ranges::count(ids_, i) > 0 ? "id"
                                                                                         : "left out");
        }
    }

    /// The last attribute that is nominal, else the last that is text, else the one that the user places.
    std::optional<std::size_t> find_unnamed_label() const {
        for (const Type type : {Type::nominal, Type::other}) {
            for (std::size_t i = names_.size(); i-- > 0;) {
                if (attributes_[i].type == type && roles_[i] != ColumnRole::clock && std::ranges::count(ids_, i) == 0)
                    return i;
            }
        }
        if (is_relational_) return std::nullopt;
        const auto place = collector_.options().label_column;
        if (!place) lines_.fail("every attribute is numeric; give --label-column first, last or none");
        if (place == LabelColumn::none) return std::nullopt;
        return place == LabelColumn::first ? values_.front() : values_.back();
    }

    /// Most files have numbers alone, with the label last.
    bool read_plain_row(std::string_view line) {
        record_.values.clear();
        if (!is_plain_ || !append_plain_numbers(line, ',', '.', record_.values) ||
            record_.values.size() != names_.size())
            return false;
        record_.values.pop_back();
        record_.label = line.substr(line.rfind(',') + 1);
        record_.line = lines_.number();
        return true;
    }

    void read_any_row(std::string_view line) {
        if (line.starts_with('{')) lines_.fail("sparse ARFF rows are not supported");
        split_words(line, lines_, words_);
        const bool has_weight = words_.size() == names_.size() + 3 && words_[names_.size()] == "{";
        if (words_.size() != names_.size() && !has_weight) {
            lines_.fail("the row has {} values, but there are {} attributes{}", words_.size(), names_.size(),
                        lines_.truncation_hint());
        }
        if (is_relational_) {
            for (std::string_view rest = words_[values_[0]]; !rest.empty();) runs_.add_list(take_until(rest, "\n"));
        } else {
            for (const std::size_t i : values_) runs_.add_value(words_[i]);
            runs_.end_dimension();
        }
        const std::size_t length = runs_.move_into(record_);
        if (is_relational_ && length != relation_length_) {
            lines_.fail("the series has {} points, but the relation has {} attributes", length, relation_length_);
        }
        if (label_) record_.label = words_[*label_];
        record_.id.clear();
        for (const std::size_t i : ids_) (record_.id += i == ids_[0] ? "" : "/") += canonical_label(words_[i]);
    }

    void check_label() const {
        if (record_.label.empty() || attributes_[*label_].type != Type::nominal) return;
        const std::set<std::string>& declared = attributes_[*label_].labels;
        if (declared.contains(record_.label) || declared.contains(canonical_label(record_.label))) return;
        lines_.fail("the label {} is not declared by its @attribute{}", excerpt(record_.label),
                    lines_.truncation_hint());
    }

    LineReader& lines_;
    Collector& collector_;
    RunGatherer runs_;
    Record record_;
    std::vector<std::string> words_;
    std::vector<std::string> names_;
    std::vector<Attribute> attributes_;
    std::vector<ColumnRole> roles_;
    Positions values_;
    Positions ids_;
    std::optional<std::size_t> label_;
    bool in_relation_ = false;
    bool is_relational_ = false;
    std::size_t relation_length_ = 0;
    bool is_plain_ = false;
};

}  // namespace

void read_arff(LineReader& lines, Collector& collector) { ArffReader(lines, collector).read(); }

}  // namespace sketchwarp
