// Makes two inputs comparable, or says why they are not.
#include "io/series/reconcile.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/pairing.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

bool is_numbered(const Input& input) { return std::ranges::all_of(input.classes, is_numeric_label); }
bool is_named(const Input& input) { return std::ranges::none_of(input.classes, is_numeric_label); }

void tell(const Notes& notes, std::string_view text) {
    if (notes) notes(text);
}

bool is_course_number(const std::string& label) {
    return parse_count(label).value_or(course_classes.size()) < course_classes.size();
}

void rename_labels(Dataset& dataset, const Renaming& renaming) {
    if (renaming.empty()) return;
    for (std::size_t i = 0; i < dataset.size(); ++i) {
        const auto found = renaming.find(dataset.label(i));
        if (found != renaming.end()) dataset.set_label(i, found->second);
    }
}

/// An empty new name takes the label away.
void rename_classes(Input& input, const Renaming& renaming) {
    rename_labels(input.dataset, renaming);
    for (const auto& [from, to] : renaming) input.classes.erase(from);
    for (const auto& [from, to] : renaming) input.classes.insert(to);
    input.classes.erase("");
}

/// Such classes stay apart, as a and A must in handwriting.
void note_near_spellings(const Input& input, const Notes& notes) {
    std::map<std::string, std::string_view> spellings;
    for (const std::string& name : input.classes) {
        if (is_numeric_label(name) || name_key(name).empty()) continue;
        const auto [earlier, is_new] = spellings.try_emplace(name_key(name), name);
        if (is_new) continue;
        return tell(notes, fmt::format("{}: {} and {} are read as two classes", input.name, excerpt(earlier->second),
                                       excerpt(name)));
    }
}

void refuse_raw_against_simplified(const Input& raw, const Input& simplified) {
    if (!raw.raw_drawings || !simplified.simplified_drawings) return;
    fail(
        "{} has raw drawings, in screen coordinates, and {} has simplified ones, scaled to 0-255, so their positions "
        "cannot be compared; --features sketch normalises both",
        raw.name, simplified.name);
}

void check_scale(const Input& a, const Input& b, const Notes& notes) {
    refuse_raw_against_simplified(a, b);
    if (a.unscaled_drawings && b.simplified_drawings) {
        tell(notes, fmt::format("the drawings of {} lie within 0-255 and those of {} do not; if their scales differ, "
                                "use --features sketch",
                                b.name, a.name));
    }
}

/// The queries' classes that no reference has.
std::vector<std::string> unknown_classes(const Input& references, const Input& queries) {
    std::vector<std::string> unknown;
    std::ranges::set_difference(queries.classes, references.classes, std::back_inserter(unknown));
    return unknown;
}

void match_classes(Input& references, Input& queries, bool scored, const Notes& notes) {
    const LabelMatch match = match_labels({references.classes, has_course_numbers(references)},
                                          {queries.classes, has_course_numbers(queries)});
    const std::string examples =
        fmt::format("{} has {} and {} has {}", references.name, excerpt(*references.classes.begin()), queries.name,
                    excerpt(*queries.classes.begin()));
    rename_classes(references, match.first);
    rename_classes(queries, match.second);
    const std::vector<std::string> unknown = unknown_classes(references, queries);
    if (!scored || unknown.empty()) return;
    const bool disjoint = unknown.size() == queries.classes.size();
    if (disjoint && queries.labelled_by_file_name) {
        tell(notes, fmt::format("{}: read as unlabelled, since {}, from a file's name, is no class of {}", queries.name,
                                excerpt(unknown[0]), references.name));
        Renaming unlabel;
        for (const std::string& name : unknown) unlabel[name];
        rename_classes(queries, unlabel);
        queries.unlabelled = queries.series;
    } else if (match.is_impossible) {
        fail(
            "numbered classes cannot be matched with these named ones: {}; to assign series to clusters, `search "
            "CENTRES DATA -k 1` gives each its nearest centre's label",
            examples);
    } else {
        tell(notes,
             fmt::format("{} of the {} classes of {}, such as {}, are not in {} and can never be predicted",
                         unknown.size(), queries.classes.size(), queries.name, excerpt(unknown[0]), references.name));
    }
}

}  // namespace

bool has_course_numbers(const Input& input) {
    return input.formats.contains("course") && std::ranges::all_of(input.classes, [](const auto& label) {
               return !is_numeric_label(label) || is_course_number(label);
           });
}

bool name_course_classes(Input& input) {
    if (!has_course_numbers(input)) return false;
    rename_classes(input, course_names(input.classes));
    return true;
}

void name_course_classes(DatasetPair& pair) {
    if (!std::exchange(pair.has_course_numbers, false)) return;
    for (Dataset* dataset : {&pair.references, &pair.queries}) {
        rename_labels(*dataset, course_names({dataset->labels().begin(), dataset->labels().end()}));
    }
}

void settle_classes(Input& input, const Notes& notes) {
    if (!is_numbered(input) && !is_named(input) && !name_course_classes(input)) {
        tell(notes, fmt::format("{}: some classes are numbers, such as {}, and others names, such as {}", input.name,
                                excerpt(*std::ranges::find_if(input.classes, is_numeric_label)),
                                excerpt(*std::ranges::find_if_not(input.classes, is_numeric_label))));
    }
    note_near_spellings(input, notes);
    if (input.unlabelled > 0 && input.unlabelled < input.series) {
        tell(notes, fmt::format("{}: {} of the {} series have no label", input.name, input.unlabelled, input.series));
    }
}

void check_positions(const Input& a, const Input& b, const Notes& notes) {
    check_scale(a, b, notes);
    check_scale(b, a, notes);
}

void require_comparable(const Input& input, Comparison comparison) {
    if (comparison.positions) refuse_raw_against_simplified(input, input);
}

void reconcile(Input& references, Input& queries, Comparison comparison, const Notes& notes) {
    pair_channels(references, queries, notes);
    // Features that are yet to be made of one input may add channels to it.
    if (references.features == queries.features && references.dataset.dimensions() != queries.dataset.dimensions()) {
        fail("the dimensions differ: {} has {} and {} has {}", references.name, references.dataset.dimensions(),
             queries.name, queries.dataset.dimensions());
    }
    if (references.columns != queries.columns && std::ranges::is_permutation(references.columns, queries.columns)) {
        fail("{} and {} have the same columns in another order", references.name, queries.name);
    }
    if (comparison.positions) check_positions(references, queries, notes);
    if (!references.classes.empty() && !queries.classes.empty()) {
        match_classes(references, queries, comparison.labels, notes);
    }
}

}  // namespace sketchwarp
