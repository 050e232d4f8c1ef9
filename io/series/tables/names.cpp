#include "io/series/tables/names.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "io/series/times.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

constexpr std::string_view qualifiers = " id name no nr num number index idx code type s sec ms us ns ";

// A name has the role if any of its words is in the list.
constexpr std::string_view clock_words =
    " timestamp datetime date epoch elapsed ts utc unix millis micros nanos zeit zeitstempel datum tiempo fecha ";
constexpr std::string_view id_words = " id uuid guid ";

// A name has the role if its subject is in the list.
constexpr std::string_view clock_subjects =
    " t time ds step frame point tick year quarter month week day hour minute second years months weeks days hours "
    "minutes seconds milliseconds microseconds nanoseconds sec secs ms ";
constexpr std::string_view label_subjects = " target word classlabel classval classvalue classid ";
constexpr std::string_view stroke_subjects = " stroke strokeid strokeindex strokestart startsstroke startsastroke ";
constexpr std::string_view channel_subjects =
    " channel variable dimension dim kind axis sensor feature metric parameter signal measurement ";
constexpr std::string_view series_subjects = " series sketch drawing instance instances recording ";
constexpr std::string_view source_subjects = " subject participant patient user session trial ";
constexpr std::string_view subjects_of_ids = " key case sample unique item device ";
constexpr std::string_view counter_subjects = " row line record sample packet scan seq sequence instant entry n ";
constexpr std::string_view counter_words = " index idx no nr num number counter ";

enum class Letter { other, digit, lower, upper };

Letter kind_of(unsigned char letter) {
    if (letter >= '0' && letter <= '9') return Letter::digit;
    if (letter >= 'A' && letter <= 'Z') return Letter::upper;
    return (letter >= 'a' && letter <= 'z') || letter >= 0x80 ? Letter::lower : Letter::other;
}

bool has_word(std::string_view name, std::string_view list) {
    return std::ranges::any_of(words_of(name), [=](const std::string& word) { return is_among(word, list); });
}

bool is_word_for_time(const std::string& word) {
    return word.starts_with("time") || word.ends_with("time") || word.ends_with("timestamp");
}

bool is_id_subject(std::string_view subject) {
    const bool ends_in_id = subject.ends_with("id");
    if (ends_in_id) subject.remove_suffix(2);
    return is_among(subject, series_subjects) || is_among(subject, source_subjects) ||
           (ends_in_id && is_among(subject, subjects_of_ids));
}

ColumnRole role_of(std::string_view name) {
    const std::vector<std::string> words = words_of(name);
    const std::string subject = subject_of(name);
    if (words.empty() || name_key(name).starts_with("unnamed0") || is_among(name_key(name), " level0 rowid entryid "))
        return ColumnRole::counter;
    if (is_among(subject, stroke_subjects)) return ColumnRole::stroke;
    if (is_among(subject, label_subjects) || has_word(name, " label labels class category ")) return ColumnRole::label;
    if (is_among(subject, clock_subjects)) return ColumnRole::clock;
    const bool says_id = has_word(name, id_words);
    if (is_among(subject, says_id ? " channel variable dimension dim " : channel_subjects)) return ColumnRole::channel;
    if (says_id || is_id_subject(subject)) return ColumnRole::id;
    if (has_word(name, clock_words) || std::ranges::any_of(words, is_word_for_time)) return ColumnRole::clock;
    return is_among(subject, counter_subjects) || is_among(words.back(), counter_words) ? ColumnRole::counter
                                                                                        : ColumnRole::value;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words;
    Letter before = Letter::other;
    int depth = 0;
    for (const char letter : name) {
        if (!words.empty() && (letter == '(' || letter == '[')) ++depth;
        const Letter kind = depth > 0 ? Letter::other : kind_of(letter);
        const bool goes_on = kind == before || (before == Letter::upper && kind == Letter::lower);
        if (kind != Letter::other) (goes_on ? words.back() : words.emplace_back()) += lower_case({&letter, 1});
        if (depth > 0 && (letter == ')' || letter == ']')) --depth;
        before = kind;
    }
    return words;
}

std::string subject_of(std::string_view name) {
    std::vector<std::string> words = words_of(name);
    while (words.size() > 1 && is_among(words.back(), qualifiers)) words.pop_back();
    std::string subject;
    for (const std::string& word : words) subject += word;
    return subject;
}

bool is_among(std::string_view word, std::string_view list) {
    return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

std::optional<NumberedName> as_numbered(std::string_view name) {
    if (is_numeric_label(name)) return NumberedName{"", parse_double(name).value_or(0)};
    if (is_time_cell(name)) return NumberedName{"date"};
    name = trim(name.substr(0, name.find_first_of("([", 1)));
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    const auto number = parse_count(name.substr(stem.size()));
    if (!number) return std::nullopt;
    return NumberedName{name_key(stem), static_cast<double>(*number)};
}

std::vector<ColumnRole> roles_of(std::span<const std::string> names) {
    std::vector<std::optional<NumberedName>> numbered(names.size());
    std::ranges::transform(names, numbered.begin(), as_numbered);
    std::map<std::string, std::size_t> stems;
    for (const auto& name : numbered) {
        if (name) ++stems[name->stem];
    }
    std::vector<ColumnRole> roles;
    for (std::size_t column = 0; const auto& name : numbered) {
        const std::size_t alike = name ? stems[name->stem] : 0;
        roles.push_back(alike > 1 && name->stem != "unnamed0" && 2 * alike >= names.size() ? ColumnRole::value
                                                                                           : role_of(names[column]));
        ++column;
    }
    return roles;
}

bool names_a_source(std::string_view name) {
    return has_word(name, source_subjects) || has_word(name, " device sensor subjectid userid patientid ");
}

bool names_only_a_clock(std::string_view name) {
    const std::string subject = subject_of(name);
    if (subject == "t") return name.starts_with('t') && is_among(name_key(name), " t ts tsec tms tus tns ");
    return is_among(subject, clock_subjects) || (words_of(name).size() == 1 && subject.starts_with("time")) ||
           is_among(subject, " timestamp timestep timepoint ") || has_word(name, clock_words);
}

}  // namespace sketchwarp
