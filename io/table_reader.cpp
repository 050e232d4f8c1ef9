#include "io/table_reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "io/csv_writer.hpp"
#include "io/plain_numbers.hpp"

namespace sketchwarp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool has_outside_quotes(std::string_view line, char mark) {
    while (true) {
        const std::size_t opening = line.find('"');
        if (line.substr(0, opening).find(mark) != npos) return true;
        const std::size_t closing = opening == npos ? npos : line.find('"', opening + 1);
        if (closing == npos) return false;
        line.remove_prefix(closing + 1);
    }
}

/// Judges by the later half of the first lines, as a title may hold any punctuation. Commas come last, as they may
/// be decimal marks between the other separators.
char find_separator(LineReader& lines) {
    constexpr std::string_view candidates = "\t;,";
    constexpr std::size_t enough_lines = 24;
    constexpr std::size_t enough_bytes = 1 << 15;
    const LineReader::Lookahead ahead(lines);
    std::string votes;
    while (votes.size() < enough_lines && ahead.bytes() < enough_bytes) {
        const auto line = lines.next_filled("#");
        if (!line) break;
        const auto found = std::ranges::find_if(candidates, [&](char mark) { return has_outside_quotes(*line, mark); });
        votes += found == candidates.end() ? ' ' : *found;
    }
    votes.erase(0, votes.size() / 2);
    for (const char candidate : candidates) {
        const std::size_t count = std::ranges::count(votes, candidate);
        if (count > 0 && 2 * count >= votes.size()) return candidate;
    }
    return ' ';
}

/// Whether a number with its mark at this place reads as well with the mark grouping thousands.
bool may_group_thousands(std::string_view number, std::size_t mark) {
    const std::size_t first = number.find_first_not_of("+-");
    return number.size() == mark + 4 && mark > first && mark <= first + 3 && number[first] != '0' &&
           std::ranges::all_of(number.substr(mark + 1), is_digit);
}

/// One row with quotes, which takes several lines if a quoted cell holds line ends. Within a quoted cell, two quotes
/// stand for one, and a lone one is text unless it ends the cell.
class QuotedRow {
public:
    QuotedRow(char separator, std::string& text) : separator_(separator), text_(text) { text_.clear(); }

    /// Returns whether the row is now whole.
    bool add_line(std::string_view line) {
        bytes_ += line.size() + 1;
        for (;; line.remove_prefix(1)) {
            if (!open_) start_cell(line);
            while (open_ && !line.empty()) take_quoted(line);
            if (open_) break;
            take_up_to(separator_, line);
            cell_ends_.push_back(text_.size());
            if (line.empty()) return true;
        }
        text_ += '\n';
        return false;
    }

    std::size_t bytes() const { return bytes_; }
    const std::vector<std::size_t>& cell_ends() const { return cell_ends_; }

private:
    std::string_view without_blanks(std::string_view line) const {
        const std::string_view blanks = separator_ == ' ' ? "" : separator_ == '\t' ? " " : " \t";
        return line.substr(std::min(line.find_first_not_of(blanks), line.size()));
    }

    void start_cell(std::string_view& line) {
        line = without_blanks(line);
        open_ = line.starts_with('"');
        if (open_) line.remove_prefix(1);
    }

    void take_up_to(char mark, std::string_view& line) {
        const std::string_view taken = line.substr(0, line.find(mark));
        text_ += taken;
        line.remove_prefix(taken.size());
    }

    void take_quoted(std::string_view& line) {
        take_up_to('"', line);
        if (line.empty()) return;
        line.remove_prefix(1);
        const std::string_view rest = without_blanks(line);
        open_ = !rest.empty() && rest.front() != separator_;
        if (open_) text_ += '"';
        if (line.starts_with('"')) line.remove_prefix(1);
    }

    char separator_;
    std::string& text_;
    std::vector<std::size_t> cell_ends_;
    std::size_t bytes_ = 0;
    bool open_ = false;
};

}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
    if (const auto value = parse_double(text); value || text.find(',') == npos) return value;
    std::string pointed(text);
    std::ranges::replace(pointed, ',', '.');
    return parse_double(pointed);
}

std::string with_decimal_point(std::string_view label) {
    std::string text(label);
    if (label.find(',') != npos && parse_decimal(label)) std::ranges::replace(text, ',', '.');
    return text;
}

std::string name_key(std::string_view name) {
    std::string key = lower_case(name);
    std::erase_if(key, [](unsigned char letter) {
        return letter < 0x80 && !is_digit(static_cast<char>(letter)) && (letter < 'a' || letter > 'z');
    });
    return std::ranges::any_of(key, [](unsigned char letter) { return letter >= 0x80; }) ? case_folded(key) : key;
}

TableReader::TableReader(const std::filesystem::path& path)
    : own_file_(std::make_unique<InputFile>(path)),
      own_lines_(std::make_unique<LineReader>(*own_file_)),
      lines_(*own_lines_),
      dialect_{.separator = find_separator(lines_)} {}

TableReader::TableReader(LineReader& lines) : TableReader(lines, {.separator = find_separator(lines)}) {}

bool TableReader::next() {
    for (rows_passed_over_ = 0; const auto line = lines_.next(); ++rows_passed_over_) {
        row_ = *line;
        cells_.clear();
        const auto first = std::ranges::find_if(
            row_, [&](char letter) { return letter != ' ' && letter != '\t' && letter != dialect_.separator; });
        if (first == row_.end() || dialect_.comment_marks.find(*first) != npos) continue;
        if (row_.find('"') == npos) return true;
        split_quoted();
        // A lone "" is how a table of one column writes a gap.
        if (cells_.size() == 1 || !std::ranges::all_of(cells_, &std::string_view::empty)) return true;
    }
    finish();
    return false;
}

void TableReader::finish() const {
    if (unusual_.was_seen() && !unusual_.is_decimal) throw Error(unusual_.ambiguity);
    if (unusual_.is_decimal && usual_.was_seen() && !usual_.is_decimal) throw Error(usual_.ambiguity);
}

std::span<const std::string_view> TableReader::cells() {
    if (cells_.empty()) split_plain();
    return cells_;
}

void TableReader::split_plain() {
    const bool spaced = dialect_.separator == ' ';
    for (std::size_t start = 0; start <= row_.size();) {
        std::size_t stop = start;
        while (stop < row_.size() && !is_separator(row_[stop])) ++stop;
        if (stop > start || !spaced) cells_.push_back(without_formula_guard(trim(row_.substr(start, stop - start))));
        start = stop + 1;
    }
}

void TableReader::split_quoted() {
    const std::size_t first_line = line();
    QuotedRow row(dialect_.separator, unquoted_);
    for (std::optional<std::string_view> part = row_; !row.add_line(*part);) {
        part = lines_.next();
        if (!part || row.bytes() > LineReader::max_line_bytes) {
            sketchwarp::fail("{}:{}: a quote is never closed", name(), first_line);
        }
    }
    row_ = {};
    std::size_t start = 0;
    for (const std::size_t stop : row.cell_ends()) {
        const std::string_view cell = std::string_view(unquoted_).substr(start, stop - start);
        if (!cell.empty() || dialect_.separator != ' ') cells_.push_back(without_formula_guard(trim(cell)));
        start = stop;
    }
    if (cells_.empty()) cells_.emplace_back();
}

std::string_view TableReader::text(std::size_t column) { return column < cells().size() ? cells_[column] : ""; }

std::string TableReader::column_title(std::size_t column) const {
    return column < header_.size() ? excerpt(header_[column]) : std::to_string(column + 1);
}

std::string_view TableReader::filled_text(std::size_t column) {
    const std::string_view cell = text(column);
    if (cell.empty()) fail("column {} is empty", column_title(column));
    return cell;
}

double TableReader::number(std::size_t column) {
    const double value = parse_number(text(column)).value_or(NAN);
    if (std::isfinite(value)) return value;
    fail("{} in column {} is not a finite number", excerpt(filled_text(column)), column_title(column));
}

std::optional<double> TableReader::parse_number(std::string_view cell) {
    const auto value = parse_decimal(cell);
    for (Mark* mark : {&usual_, &unusual_}) {
        const std::size_t place = value && !mark->is_decimal ? cell.find(mark->letter) : npos;
        if (place == npos) continue;
        mark->is_decimal = !may_group_thousands(cell, place);
        if (mark->was_seen()) continue;
        mark->ambiguity = fmt::format(
            "{}:{}: {} may be a decimal or thousands; save the numbers without grouping, with "
            "'{}' before decimals",
            name(), line(), excerpt(cell), usual_.letter);
    }
    return value;
}

char TableReader::plain_mark() const {
    if (unusual_.is_decimal && dialect_.separator != ',') return unusual_.letter;
    return usual_.was_seen() ? usual_.letter : '0';
}

void TableReader::set_cell(TableCell& cell, std::string_view text) {
    const auto number =
        cell.wanted == TableCell::Wanted::as_number && !text.empty() ? parse_number(text) : std::nullopt;
    cell.number = number.value_or(NAN);
    cell.text = number ? "" : text;
}

std::size_t TableReader::read_cells(std::vector<TableCell>& cells) {
    std::size_t width = 0;
    const auto next_cell = [&]() -> TableCell& {
        return ++width > cells.size() ? cells.emplace_back() : cells[width - 1];
    };
    for (const std::string_view text : cells_) set_cell(next_cell(), text);
    const char* const end = row_.data() + row_.size();
    const char mark = plain_mark();
    for (const char* next = row_.data(); cells_.empty(); ++next) {
        while (next != end && (*next == ' ' || (dialect_.separator == ' ' && *next == '\t'))) ++next;
        if (next == end && dialect_.separator == ' ') break;
        TableCell& cell = next_cell();
        cell.text = {};
        const char* stop =
            cell.wanted == TableCell::Wanted::as_number ? read_plain_number(next, end, mark, cell.number) : nullptr;
        if (stop == nullptr || (stop != end && !is_separator(*stop))) {
            for (stop = next; stop != end && !is_separator(*stop);) ++stop;
            set_cell(cell, without_formula_guard(trim({next, stop})));
        }
        if (stop == end) break;
        next = stop;
    }
    for (std::size_t i = width; i < cells.size(); ++i) set_cell(cells[i], "");
    return width;
}

bool TableReader::plain_numbers(std::vector<double>& numbers, std::string_view* first) {
    std::string_view rest = dialect_.separator == ' ' ? trim(row_) : row_;
    if (first != nullptr) {
        const std::size_t stop = dialect_.separator == ' ' ? rest.find_first_of(" \t") : rest.find(dialect_.separator);
        if (stop == npos) return false;
        *first = without_formula_guard(trim(rest.substr(0, stop)));
        rest.remove_prefix(stop + 1);
    }
    numbers.clear();
    return append_plain_numbers(rest, dialect_.separator, plain_mark(), numbers);
}

std::size_t TableReader::plain_rows(std::span<std::vector<double>* const> columns, std::size_t most_rows) {
    const auto [rows, bytes] =
        append_plain_rows(lines_.buffered(), dialect_.separator, plain_mark(), columns, most_rows);
    lines_.skip(bytes, rows);
    return rows;
}

std::string_view TableReader::last_text() const {
    const std::string_view row = trim(row_);
    return trim(row.substr(row.rfind(dialect_.separator) + 1));
}

bool TableReader::find_header(Names any_of) {
    while (next()) {
        take_header();
        if (column(any_of)) return true;
    }
    header_.clear();
    return false;
}

void TableReader::take_header() { header_.assign(cells().begin(), cells().end()); }

std::optional<std::size_t> TableReader::column(Names names) const {
    for (const std::string_view wanted : names) {
        const auto found = std::ranges::find(header_, name_key(wanted), name_key);
        if (found == header_.end()) continue;
        if (std::ranges::count(header_, name_key(wanted), name_key) > 1) fail("two columns are named '{}'", wanted);
        return found - header_.begin();
    }
    return std::nullopt;
}

std::size_t TableReader::require_column(Names names) const {
    const auto found = column(names);
    if (!found) fail("the header has no column '{}'", *names.begin());
    return *found;
}

void TableReader::require_no_extra_cells() {
    const auto row = cells();
    if (!std::ranges::all_of(row.subspan(std::min(row.size(), header_.size())), &std::string_view::empty)) {
        fail("the row has {} cells, but the header has {}", row.size(), header_.size());
    }
}

}  // namespace sketchwarp
