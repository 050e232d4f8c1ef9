#include "metrics/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "metrics/identities.hpp"
#include "metrics/overlap.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

constexpr std::uint32_t unpaired = -1;

/// An empty key matches nothing.
using Key = std::function<std::string(const Identity&)>;

std::string by_name(const Identity& identity) { return identity.name; }
std::string by_id(const Identity& identity) { return identity.id; }
std::string by_id_alone(const Identity& identity) { return identity.name.empty() ? identity.id : ""; }
std::string by_name_alone(const Identity& identity) { return identity.id.empty() ? identity.name : ""; }
std::string by_text(const Identity& identity) { return identity.text(); }

std::string by_file_name(const Identity& identity) {
    return identity.text().substr(identity.text().find_last_of("/\\") + 1);
}

/// Without folders, an image's ending, letter case or leading zeros.
std::string by_stem(const Identity& identity) {
    std::string stem = lower_case(by_file_name(identity));
    for (const std::string_view ending :
         {".jpg", ".jpeg", ".png", ".pgm", ".ppm", ".pbm", ".bmp", ".gif", ".tif", ".tiff", ".webp"}) {
        if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
    }
    const auto number = parse_count(stem);
    return number ? std::to_string(*number) : stem;
}

/// Which entry of the truth each entry of the results stands for. Comparisons go from the surest to the loosest, and
/// each sees only what is left over. Two files that both give names may number them differently, so names come first.
class Pairing {
public:
    Pairing(std::string_view what, std::vector<Identity> truths, std::vector<Identity> results)
        : what_(what),
          all_(std::move(truths)),
          results_(std::move(results)),
          truth_of_(results_.size(), unpaired),
          taken_(all_.size()) {}

    /// Returns whether it paired any.
    bool compare(const Key& of_truth, const Key& of_result) {
        const std::size_t before = paired_;
        if (paired_ == results_.size()) return false;
        std::unordered_multimap<std::string, std::uint32_t> free_truths;
        for (std::uint32_t t = 0; t < taken_.size(); ++t) {
            std::string key = of_truth(all_[t]);
            if (!taken_[t] && !key.empty()) free_truths.emplace(std::move(key), t);
        }
        for (std::size_t r = 0; r < results_.size(); ++r) {
            if (truth_of_[r] != unpaired) continue;
            const auto [first, last] = free_truths.equal_range(of_result(results_[r]));
            if (first == last) continue;
            if (std::next(first) != last || taken_[first->second]) {
                fail("the {} '{}' of the results is ambiguous: several on one side go by the name '{}'", what_,
                     results_[r].text(), first->first);
            }
            truth_of_[r] = first->second;
            taken_[first->second] = true;
            ++paired_;
        }
        return paired_ > before;
    }

    /// Appends to `all` what the truth lacks, with a note. Returns the position in `all` of each entry of the results.
    std::vector<std::uint32_t> finish(std::vector<std::string>& notes, std::string_view advice = "") {
        if (paired_ == 0 && !results_.empty()) {
            fail("no {} of the results is in the truth: one is '{}', and the truth has '{}'{}", what_,
                 results_[0].text(), all_.at(0).text(), advice);
        }
        for (std::size_t r = 0; r < results_.size(); ++r) {
            if (truth_of_[r] != unpaired) continue;
            truth_of_[r] = all_.size();
            all_.push_back(results_[r]);
        }
        if (all_.size() > taken_.size()) {
            const std::size_t others = all_.size() - taken_.size() - 1;
            notes.push_back(fmt::format("detections count as false for the {} '{}'{}, which the truth omits", what_,
                                        all_[taken_.size()].text(),
                                        others == 0 ? "" : fmt::format(" and {} more", others)));
        }
        return truth_of_;
    }

    const std::vector<Identity>& all() const { return all_; }

private:
    std::string_view what_;
    std::vector<Identity> all_;
    std::vector<Identity> results_;
    std::vector<std::uint32_t> truth_of_;
    std::vector<bool> taken_;
    std::size_t paired_ = 0;
};

void require_consistent(const Annotations& annotations) {
    for (const LabelledBox& box : annotations.boxes) {
        if (box.image >= annotations.images.size() ||
            box.label >= std::max<std::size_t>(annotations.classes.size(), 1)) {
            fail("a box names no image or no class");
        }
        if (std::isnan(box.score))
            fail("a score in the image '{}' is NaN", annotations.images[box.image].identity.text());
    }
}

void keep_only_class(Annotations& annotations, const std::string& name) {
    if (!annotations.classes.empty()) {
        std::vector<bool> kept;
        for (const Identity& label : annotations.classes) kept.push_back(label.text() == name);
        std::erase_if(annotations.boxes, [&](const LabelledBox& box) { return !kept[box.label]; });
    }
    annotations.classes = {{name}};
    for (LabelledBox& box : annotations.boxes) box.label = 0;
}

/// Boxes without a class are of the one class that the other side's boxes have.
void name_only_class(Annotations& unnamed, const Annotations& other, std::string_view side) {
    if (!unnamed.classes.empty() || unnamed.boxes.empty()) return;
    const std::uint32_t label = other.boxes.empty() ? 0 : other.boxes[0].label;
    if (std::ranges::any_of(other.boxes, [label](const LabelledBox& box) { return box.label != label; })) {
        fail("there are no classes in the {}, but several on the other side: choose the class to score", side);
    }
    unnamed.classes = {other.classes.empty() ? Identity{"object"} : other.classes[label]};
}

LabelSet labels_of(const Annotations& annotations) {
    LabelSet set;
    for (const Identity& label : annotations.classes) set.labels.insert(label.text());
    return set;
}

void align_classes(Annotations& truth, Annotations& results, const DetectionOptions& options, AlignedBoxes& aligned) {
    if (options.only_class) {
        for (Annotations* side : {&truth, &results}) {
            if (side->classes.empty()) side->classes = {{*options.only_class}};
        }
    }
    name_only_class(truth, results, "truth");
    name_only_class(results, truth, "results");
    if (truth.classes.empty()) truth.classes = results.classes;
    Pairing pairing("class", truth.classes, results.classes);
    // YOLO numbers classes from 0 without gaps, so its numbers need not be the ids of another file.
    const bool shares_ids = !results.in_shares || truth.in_shares;
    pairing.compare(by_name, by_name);
    if (shares_ids && (pairing.compare(by_id, by_id_alone) || pairing.compare(by_id_alone, by_id))) {
        if (truth.in_shares != results.in_shares)
            aligned.notes.emplace_back("the results' class ids are read as YOLO's numbers, from 0");
    } else {
        const Renaming spellings = match_labels(labels_of(truth), labels_of(results)).second;
        pairing.compare(by_text, [&](const Identity& label) { return renamed(label.text(), spellings); });
        pairing.compare(by_name_alone, by_id);
        if (shares_ids) pairing.compare(by_id, by_name_alone);
    }
    const std::vector<std::uint32_t> position =
        pairing.finish(aligned.notes, shares_ids ? "" : "; name YOLO's classes");
    for (LabelledBox& box : results.boxes) box.label = position[box.label];
    truth.classes = results.classes = pairing.all();

    if (options.only_class) {
        if (std::ranges::count(truth.classes, *options.only_class, &Identity::text) == 0) {
            fail("there is no class '{}' to score", *options.only_class);
        }
        keep_only_class(truth, *options.only_class);
        keep_only_class(results, *options.only_class);
    }
    for (const Identity& label : truth.classes) aligned.classes.push_back(label.text());
}

std::vector<Identity> image_identities(const Annotations& annotations) {
    std::vector<Identity> list(annotations.images.size());
    std::ranges::transform(annotations.images, list.begin(), &AnnotatedImage::identity);
    return list;
}

/// Leaves every image in both lists, with its size if either side knows it.
void align_images(Annotations& truth, Annotations& results, AlignedBoxes& aligned) {
    Pairing pairing("image", image_identities(truth), image_identities(results));
    pairing.compare(by_name, by_name);
    if (!pairing.compare(by_id, by_id_alone)) {
        pairing.compare(by_file_name, by_file_name);
        pairing.compare(by_stem, by_stem);
        pairing.compare(by_id, by_name_alone);
    }
    const std::vector<std::uint32_t> position = pairing.finish(aligned.notes);
    for (LabelledBox& box : results.boxes) box.image = position[box.image];
    for (std::size_t r = 0; r < position.size(); ++r) {
        if (position[r] == truth.images.size()) truth.images.push_back(results.images[r]);
        AnnotatedImage& image = truth.images[position[r]];
        if (image.width == 0) image = {image.identity, results.images[r].width, results.images[r].height};
    }
    results.images = truth.images;
    aligned.images = truth.images.size();
}

/// An image that the truth omits may stay in shares, as there is nothing in it to match.
void convert_to_pixels(Annotations& side, std::size_t true_images) {
    if (!side.in_shares) return;
    for (LabelledBox& entry : side.boxes) {
        const AnnotatedImage& image = side.images[entry.image];
        if (image.width == 0 && entry.image >= true_images) continue;
        if (image.width == 0) {
            fail("YOLO's boxes need the size of the image '{}': give the folder of images", image.identity.text());
        }
        const Box& box = entry.box;
        entry.box = {box.x * image.width, box.y * image.height, box.width * image.width, box.height * image.height};
    }
    side.in_shares = false;
}

}  // namespace

AlignedBoxes align(Annotations truth, Annotations results, const DetectionOptions& options) {
    require_consistent(truth);
    require_consistent(results);
    const std::size_t true_images = truth.images.size();
    if (true_images == 0) fail("the truth holds no image");
    AlignedBoxes aligned;
    if (!results.has_scores && !results.boxes.empty()) {
        aligned.notes.emplace_back("the results have no scores, so they rank in the order given");
    }
    align_images(truth, results, aligned);
    align_classes(truth, results, options, aligned);

    const auto has_size = [](const AnnotatedImage& image) { return image.width > 0; };
    const auto has_pixels = [](const Annotations& side) { return !side.in_shares && !side.boxes.empty(); };
    aligned.in_pixels = (!truth.in_shares && !results.in_shares) || has_pixels(truth) || has_pixels(results) ||
                        options.inclusive || std::ranges::any_of(truth.images, has_size);
    if (aligned.in_pixels) {
        convert_to_pixels(truth, true_images);
        convert_to_pixels(results, true_images);
    } else {
        aligned.notes.emplace_back(
            "the sizes of the images are unknown, so the measures that need pixels are undefined");
    }

    const std::vector<std::uint32_t> position = sorted_positions(image_identities(truth));
    for (Annotations* side : {&truth, &results}) {
        for (LabelledBox& entry : side->boxes) {
            entry.image = position[entry.image];
            if (options.inclusive) entry.box = {entry.box.x, entry.box.y, entry.box.width + 1, entry.box.height + 1};
            if (side == &results || std::isnan(entry.area)) entry.area = aligned.in_pixels ? area_of(entry.box) : NAN;
        }
    }
    aligned.truths = std::move(truth.boxes);
    aligned.results = std::move(results.boxes);
    return aligned;
}

}  // namespace sketchwarp
