#include <cmath>
#include <pugixml.hpp>

#include "io/annotations/readers.hpp"
#include "metrics/checks.hpp"

namespace sketchwarp {
namespace {

std::string_view text_of(pugi::xml_node parent, const char* name) { return trim(parent.child(name).text().get()); }

double number_of(pugi::xml_node parent, const char* name) {
    if (!parent.child(name)) fail("<{}> has no <{}>", parent.name(), name);
    const double number = parse_decimal(text_of(parent, name)).value_or(NAN);
    if (!std::isfinite(number)) fail("{} in <{}> is not a finite number", excerpt(text_of(parent, name)), name);
    return number;
}

/// Labelling tools leave the size out, or write 0.
AnnotatedImage read_image_entry(pugi::xml_node annotation, const BoxFile& file) {
    AnnotatedImage image{{file.stem(), std::string(text_of(annotation, "filename"))}};
    const double width = parse_decimal(text_of(annotation.child("size"), "width")).value_or(0);
    const double height = parse_decimal(text_of(annotation.child("size"), "height")).value_or(0);
    if (width > 0 && height > 0) {
        image.width = width;
        image.height = height;
    }
    return image;
}

void add_object(pugi::xml_node object, Annotations& annotations, NameIndex& classes) {
    const pugi::xml_node corners = object.child("bndbox");
    if (!corners) fail("<object> has no <bndbox>");
    if (text_of(object, "name").empty()) fail("<object> has no <name>");
    LabelledBox entry{box_between(number_of(corners, "xmin"), number_of(corners, "ymin"), number_of(corners, "xmax"),
                                  number_of(corners, "ymax"))};
    require_valid(entry.box);
    entry.image = annotations.images.size() - 1;
    entry.label = classes[text_of(object, "name")];
    const std::string_view difficult = text_of(object, "difficult");
    if (difficult != "Unspecified" && parse_flag(difficult)) entry.role = Role::difficult;
    const char* score = object.child("score") ? "score" : "confidence";
    if (annotations.boxes.empty()) annotations.has_scores = !object.child(score).empty();
    if (annotations.has_scores) {
        entry.score = number_of(object, score);
    } else if (object.child(score)) {
        fail("this <object> has a score, but the first has none");
    }
    annotations.boxes.push_back(entry);
}

}  // namespace

Annotations parse_voc(const std::vector<BoxFile>& files) {
    Annotations annotations;
    NameIndex classes;
    for (const BoxFile& file : files) {
        pugi::xml_document document;
        const pugi::xml_parse_result parsed = document.load_buffer(file.bytes.data(), file.bytes.size());
        if (!parsed) fail("{}: bad XML: {}", file.place(parsed.offset), parsed.description());
        const pugi::xml_node annotation = document.child("annotation");
        if (!annotation || annotation.next_sibling("annotation")) {
            fail("{}: is not VOC XML, which has one <annotation>", file.name);
        }
        annotations.images.push_back(read_image_entry(annotation, file));
        for (const pugi::xml_node object : annotation.children("object")) {
            try {
                add_object(object, annotations, classes);
            } catch (const Error& error) {
                fail("{}: {}", file.place(object.offset_debug()), error.what());
            }
        }
    }
    annotations.classes = identities(classes, &Identity::name);
    return annotations;
}

}  // namespace sketchwarp
