#include <pugixml.hpp>
#include <sstream>

#include "core/fail.hpp"
#include "io/atomic_file.hpp"
#include "io/cascades/format.hpp"
#include "sketchwarp/cascade_file.hpp"

namespace sketchwarp {
namespace {

using Element = pugi::xml_node;

template <class Value>
void add(Element parent, const char* name, const Value& value) {
    parent.append_child(name).text().set(fmt::format("{}", value).c_str());
}

/// Nine digits tell every float apart, and the exponent marks it as a real number for OpenCV.
std::string real(float value) { return fmt::format("{:.8e}", value); }

void add_feature(Element features, const HaarFeature& feature) {
    Element element = features.append_child("_");
    const Element rectangles = element.append_child("rects");
    for (const HaarRectangle& r : feature.rectangles) {
        add(rectangles, "_", fmt::format("{} {} {} {} {}", r.x, r.y, r.width, r.height, real(r.weight)));
    }
    add(element, "tilted", feature.tilted ? 1 : 0);
}

/// Its nodes refer to the features from `next_feature` on.
void add_tree(Element trees, const Tree& tree, std::size_t& next_feature) {
    std::string nodes;
    std::string leaves;
    int leaf_count = 0;
    for (const TreeNode& node : tree) {
        for (const Branch& branch : {node.below, node.otherwise}) {
            nodes += fmt::format(" {}", branch.node > 0 ? static_cast<int>(branch.node) : -leaf_count++);
            if (branch.node == 0) leaves += fmt::format(" {}", real(branch.vote));
        }
        nodes += fmt::format(" {} {}", next_feature++, real(node.threshold));
    }
    const Element element = trees.append_child("_");
    add(element, "internalNodes", nodes.substr(1));
    add(element, "leafValues", leaves.substr(1));
}

void add_stages(Element root, const std::vector<Stage>& stages) {
    add(root, "stageNum", stages.size());
    Element list = root.append_child("stages");
    const Element features = root.append_child("features");
    std::size_t next_feature = 0;
    for (const Stage& stage : stages) {
        Element element = list.append_child("_");
        add(element, "maxWeakCount", stage.trees.size());
        add(element, "stageThreshold", real(stage.threshold));
        const Element trees = element.append_child("weakClassifiers");
        for (const Tree& tree : stage.trees) {
            add_tree(trees, tree, next_feature);
            for (const TreeNode& node : tree) add_feature(features, node.feature);
        }
    }
}

void add_training(Element root, const TrainingRecord& record) {
    Element element = root.append_child(training_element);
    add(element, "version", training_version);
    add(element, "fingerprint", record.fingerprint);
    const Element rates = element.append_child("rates");
    for (const StageRates& stage : record.stages) {
        add(rates, "_", fmt::format("{:.16e} {:.16e}", stage.detection, stage.false_alarms));
    }
}

}  // namespace

void write_cascade(const std::filesystem::path& path, const Cascade& cascade) {
    validate(cascade);
    pugi::xml_document document;
    Element root = document.append_child("opencv_storage").append_child("cascade");
    root.append_attribute("type_id") = "opencv-cascade-classifier";
    add(root, "stageType", "BOOST");
    add(root, "featureType", "HAAR");
    add(root, "width", cascade.window.width);
    add(root, "height", cascade.window.height);
    add(root.append_child("featureParams"), "maxCatCount", 0);
    if (!cascade.training.fingerprint.empty()) add_training(root, cascade.training);
    add_stages(root, cascade.stages);

    std::ostringstream xml;
    document.save(xml, "  ");
    write_file(path, xml.str());
}

}  // namespace sketchwarp
