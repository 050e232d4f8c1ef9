#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/cascades/format.hpp"
#include "io/input_file.hpp"
#include "sketchwarp/cascade_file.hpp"

namespace sketchwarp {
namespace {

using Element = pugi::xml_node;

/// OpenCV's largest model has 2.6 MB.
constexpr std::size_t max_cascade_bytes = 64 << 20;

/// Thrown inside this file, and then given a line number.
struct Fault {
    std::ptrdiff_t offset;
    std::string cause;
};

[[noreturn]] void fail_at(Element place, std::string cause) { throw Fault{place.offset_debug(), std::move(cause)}; }

Element required(Element parent, const char* name) {
    const Element child = parent.child(name);
    if (!child) fail_at(parent, fmt::format("<{}> is missing", name));
    return child;
}

/// OpenCV names each item of a list "_".
auto items(Element parent, const char* name) { return required(parent, name).children("_"); }

/// The numbers in an element's text, one after another.
class Numbers {
public:
    explicit Numbers(Element element) : element_(element), rest_(trim(element.child_value())) {}
    Numbers(Element parent, const char* name) : Numbers(required(parent, name)) {}

    bool empty() const { return rest_.empty(); }

    double real() {
        double value = 0;
        const auto [end, error] = fast_float::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc()) fail_at(element_, fmt::format("<{}> lacks a number", element_.name()));
        rest_ = trim(rest_.substr(end - rest_.data()));
        return value;
    }

    /// Rounded twice, as OpenCV rounds it.
    float single() { return static_cast<float>(real()); }

    int whole() {
        const double value = real();
        if (value != std::trunc(value) || std::abs(value) > 1e9) {
            fail_at(element_, fmt::format("{} is not a valid size or index", value));
        }
        return static_cast<int>(value);
    }

private:
    Element element_;
    std::string_view rest_;
};

HaarFeature read_feature(Element element) {
    HaarFeature feature;
    feature.rectangles.reserve(3);
    for (const Element rectangle : items(element, "rects")) {
        if (feature.rectangles.size() == 3) fail_at(rectangle, "a feature has more than 3 rectangles");
        Numbers numbers(rectangle);
        feature.rectangles.push_back(
            {numbers.whole(), numbers.whole(), numbers.whole(), numbers.whole(), numbers.single()});
    }
    feature.tilted = element.child("tilted").text().as_bool();
    return feature;
}

/// A child above 0 is a node; any other is minus the index of a leaf.
Tree read_tree(Element element, const std::vector<HaarFeature>& features) {
    std::vector<float> leaves;
    for (Numbers numbers(element, "leafValues"); !numbers.empty();) leaves.push_back(numbers.single());
    const auto branch = [&](int child) -> Branch {
        if (child > 0) return {.node = static_cast<std::size_t>(child)};
        if (-child >= std::ssize(leaves)) fail_at(element, fmt::format("there is no leaf {}", -child));
        return {.vote = leaves[-child]};
    };

    Tree tree;
    for (Numbers numbers(element, "internalNodes"); !numbers.empty();) {
        const Branch below = branch(numbers.whole());
        const Branch otherwise = branch(numbers.whole());
        const int feature = numbers.whole();
        if (feature < 0 || feature >= std::ssize(features))
            fail_at(element, fmt::format("there is no feature {}", feature));
        tree.push_back({features[feature], numbers.single(), below, otherwise});
    }
    return tree;
}

/// A record of a later version is left out: the cascade still detects, but does not resume.
TrainingRecord read_training(Element element) {
    if (element.child("version").text().as_int() != training_version) return {};
    TrainingRecord record{std::string(trim(element.child_value("fingerprint"))), {}};
    for (const Element stage : items(element, "rates")) {
        Numbers numbers(stage);
        record.stages.push_back({numbers.real(), numbers.real()});
    }
    return record;
}

Cascade read_present_format(Element root) {
    const Element type = required(root, "featureType");
    if (const std::string_view name = trim(type.child_value()); name != "HAAR") {
        fail_at(type, fmt::format("the cascade has {:.20} features, and only HAAR ones are supported", name));
    }
    std::vector<HaarFeature> features;
    for (const Element feature : items(root, "features")) features.push_back(read_feature(feature));

    Cascade cascade{{Numbers(root, "width").whole(), Numbers(root, "height").whole()}, {}};
    for (const Element element : items(root, "stages")) {
        Stage& stage = cascade.stages.emplace_back();
        stage.threshold = Numbers(element, "stageThreshold").single();
        for (const Element tree : items(element, "weakClassifiers")) stage.trees.push_back(read_tree(tree, features));
    }
    cascade.training = read_training(root.child(training_element));
    return cascade;
}

Branch read_old_branch(Element node, const char* child_name, const char* vote_name) {
    if (!node.child(child_name)) return {.vote = Numbers(node, vote_name).single()};
    const int child = Numbers(node, child_name).whole();
    if (child <= 0) fail_at(node, fmt::format("<{}> must be above 0", child_name));
    return {.node = static_cast<std::size_t>(child)};
}

/// Links between stages are ignored, as OpenCV ignores them.
Cascade read_old_format(Element root) {
    Numbers size(root, "size");
    Cascade cascade{{size.whole(), size.whole()}, {}};
    for (const Element element : items(root, "stages")) {
        Stage& stage = cascade.stages.emplace_back();
        stage.threshold = Numbers(element, "stage_threshold").single();
        for (const Element nodes : items(element, "trees")) {
            Tree& tree = stage.trees.emplace_back();
            for (const Element node : nodes.children("_")) {
                tree.push_back({read_feature(required(node, "feature")), Numbers(node, "threshold").single(),
                                read_old_branch(node, "left_node", "left_val"),
                                read_old_branch(node, "right_node", "right_val")});
            }
        }
    }
    return cascade;
}

Cascade read_document(std::string_view xml) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(xml.data(), xml.size());
    if (!parsed) throw Fault{parsed.offset, fmt::format("not well-formed XML ({})", lower_case(parsed.description()))};
    const Element root = document.child("opencv_storage").first_child();
    if (!root.child("stages")) fail("not an OpenCV cascade: there is no <opencv_storage> with <stages>");
    return root.child("size") ? read_old_format(root) : read_present_format(root);
}

}  // namespace

Cascade parse_cascade(std::string_view xml) {
    try {
        Cascade cascade = read_document(xml);
        validate(cascade);
        return cascade;
    } catch (const Fault& fault) {
        fail("line {}: {}", 1 + std::ranges::count(xml.substr(0, fault.offset), '\n'), fault.cause);
    }
}

Cascade read_cascade(const std::filesystem::path& path) {
    const std::string xml = read_file(path, max_cascade_bytes);
    try {
        return parse_cascade(xml);
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

}  // namespace sketchwarp
