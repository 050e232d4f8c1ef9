// COCO JSON: a data set with images, categories and annotations, or a bare list of results.
#include <simdjson.h>

#include <array>
#include <cmath>

#include "io/annotations/readers.hpp"
#include "metrics/checks.hpp"

namespace sketchwarp {
namespace {

namespace json = simdjson::ondemand;

/// Ids are numbers or strings. Small whole numbers, the usual kind, need no hashing.
class IdIndex {
public:
    std::uint32_t operator[](json::value id) {
        if (id.type() == json::json_type::string) return names_[std::string_view(id.get_string())];
        std::uint64_t number = 0;
        if (id.get_uint64().get(number) != simdjson::SUCCESS) return names_[fmt::format("{}", double(id.get_double()))];
        Recent& recent = recent_[number % recent_.size()];
        if (recent.number != number) recent = {number, names_[std::to_string(number)]};
        return recent.position;
    }

    const NameIndex& names() const { return names_; }

private:
    struct Recent {
        std::optional<std::uint64_t> number;
        std::uint32_t position = 0;
    };

    NameIndex names_;
    std::array<Recent, 2048> recent_{};
};

/// The entry at this position, which is at most the next.
template <class Entry>
Entry& entry_at(std::vector<Entry>& entries, std::size_t position) {
    entries.resize(std::max(entries.size(), position + 1));
    return entries[position];
}

class CocoReader {
public:
    void read(json::document& document, bool ends_with_boxes) {
        if (document.type() == json::json_type::array)
            return read_list(document.get_array(), "result", &CocoReader::read_box);
        bool has_boxes = false;
        for (json::field field : document.get_object()) {
            if (ends_with_boxes) has_boxes = false;
            if (field.key() == "images") {
                read_list(field.value().get_array(), "image", &CocoReader::read_image);
            } else if (field.key() == "categories") {
                read_list(field.value().get_array(), "category", &CocoReader::read_category);
            } else if (field.key() == "annotations") {
                read_list(field.value().get_array(), "annotation", &CocoReader::read_box);
                has_boxes = true;
            }
        }
        if (!has_boxes) fail("COCO JSON is a list of results, or an object with \"annotations\"");
    }

    Annotations finish() && {
        if (!has_classes_ && annotations_.classes.size() > 1 && !annotations_.boxes.empty()) {
            fail("there are several categories, but the boxes have no \"category_id\"");
        }
        const std::vector<std::string>& images = images_.names().names();
        for (std::size_t i = 0; i < images.size(); ++i) entry_at(annotations_.images, i).identity.id = images[i];
        const std::vector<std::string>& classes = classes_.names().names();
        for (std::size_t i = 0; i < classes.size(); ++i) entry_at(annotations_.classes, i).id = classes[i];
        return std::move(annotations_);
    }

    /// The entry and the field being read, for a message.
    std::string place() const {
        if (kind_.empty()) return "";
        return key_.empty() ? fmt::format("{} {}: ", kind_, entry_)
                            : fmt::format("\"{}\" of {} {}: ", key_, kind_, entry_);
    }

private:
    void read_list(json::array list, std::string_view kind, void (CocoReader::*read_entry)(json::object)) {
        kind_ = kind;
        entry_ = 0;
        for (auto entry : list) {
            (this->*read_entry)(entry.get_object());
            ++entry_;
        }
        kind_ = key_ = {};
    }

    template <std::size_t size>
    bool is(const json::field& field, const char (&key)[size]) {
        const bool equal = field.key().unsafe_is_equal(size - 1, key) && field.key().raw()[size - 1] == '"';
        key_ = equal ? key : std::string_view();
        return equal;
    }

    void read_image(json::object object) {
        std::optional<std::uint32_t> position;
        AnnotatedImage image;
        for (json::field field : object) {
            if (is(field, "id")) {
                position = images_[field.value()];
            } else if (is(field, "file_name")) {
                image.identity.name = std::string_view(field.value().get_string());
            } else if (is(field, "width")) {
                image.width = size_or_zero(field.value());
            } else if (is(field, "height")) {
                image.height = size_or_zero(field.value());
            }
        }
        key_ = {};
        if (!position) fail("it has no \"id\"");
        if (image.width == 0 || image.height == 0) image.width = image.height = 0;
        AnnotatedImage& entry = entry_at(annotations_.images, *position);
        require_same_name(entry.identity, image.identity);
        entry = std::move(image);
    }

    void read_category(json::object object) {
        std::optional<std::uint32_t> position;
        Identity category;
        for (json::field field : object) {
            if (is(field, "id")) {
                position = classes_[field.value()];
            } else if (is(field, "name")) {
                category.name = std::string_view(field.value().get_string());
            }
        }
        key_ = {};
        if (!position) fail("it has no \"id\"");
        Identity& entry = entry_at(annotations_.classes, *position);
        require_same_name(entry, category);
        entry = std::move(category);
    }

    void read_box(json::object object) {
        LabelledBox entry;
        bool has_image = false;
        bool has_box = false;
        bool has_class = false;
        bool has_score = false;
        for (json::field field : object) {
            if (is(field, "image_id")) {
                entry.image = images_[field.value()];
                has_image = true;
            } else if (is(field, "category_id")) {
                entry.label = classes_[field.value()];
                has_class = true;
            } else if (is(field, "bbox")) {
                entry.box = read_sides(field.value().get_array());
                has_box = true;
            } else if (is(field, "score")) {
                entry.score = field.value().get_double();
                has_score = true;
            } else if (is(field, "area") && field.value().type() != json::json_type::null) {
                entry.area = field.value().get_double();
                if (entry.area < 0) fail("it is negative");
            } else if (is(field, "iscrowd") && is_set(field.value())) {
                entry.role = Role::crowd;
            }
        }
        key_ = {};
        if (!has_image || !has_box) fail("it needs an \"image_id\" and a \"bbox\"");
        if (annotations_.boxes.empty()) {
            annotations_.has_scores = has_score;
            has_classes_ = has_class;
        }
        if (has_score != annotations_.has_scores) fail("only some boxes have a \"score\"");
        if (has_class != has_classes_) fail("only some boxes have a \"category_id\"");
        annotations_.boxes.push_back(entry);
    }

    static Box read_sides(json::array list) {
        std::array<double, 4> sides{};
        std::size_t count = 0;
        for (const double side : list) sides[count++ % sides.size()] = side;
        if (count != sides.size()) fail("it has {} numbers, not 4", count);
        const Box box{sides[0], sides[1], sides[2], sides[3]};
        require_valid(box);
        return box;
    }

    static bool is_set(json::value flag) {
        if (flag.type() == json::json_type::null) return false;
        return flag.type() == json::json_type::boolean ? bool(flag.get_bool()) : double(flag.get_double()) != 0;
    }

    static double size_or_zero(json::value size) {
        return size.type() == json::json_type::number ? std::max<double>(size.get_double(), 0) : 0;
    }

    static void require_same_name(const Identity& earlier, const Identity& later) {
        if (!earlier.name.empty() && earlier.name != later.name)
            fail("its id is also that of {}", excerpt(earlier.name));
    }

    Annotations annotations_;
    IdIndex images_;
    IdIndex classes_;
    bool has_classes_ = false;
    std::string_view kind_;
    std::size_t entry_ = 0;
    std::string_view key_;
};

std::string_view cause_of(const simdjson::simdjson_error& error) {
    const bool of_value = error.error() == simdjson::INCORRECT_TYPE || error.error() == simdjson::NUMBER_ERROR;
    return of_value ? "the value is NaN, infinite or of the wrong type" : error.what();
}

}  // namespace

Annotations parse_coco_whole(const BoxFile& file, bool ends_with_boxes) {
    const simdjson::padded_string text(without_byte_order_mark(file.bytes));
    json::parser parser;
    json::document document;
    if (const auto error = parser.iterate(text).get(document)) {
        fail("{}: bad JSON: {}", file.name, simdjson::error_message(error));
    }
    CocoReader reader;
    const auto line_reached = [&] {
        const char* here = nullptr;
        const bool at_end = document.current_location().get(here) != simdjson::SUCCESS;
        return file.place(at_end ? file.bytes.size() : here - text.data());
    };
    try {
        reader.read(document, ends_with_boxes);
        if (document.current_location().error() == simdjson::SUCCESS) fail("more text follows the JSON");
        return std::move(reader).finish();
    } catch (const simdjson::simdjson_error& error) {
        fail("{}: {}{}", line_reached(), reader.place(), cause_of(error));
    } catch (const Error& error) {
        fail("{}: {}{}", line_reached(), reader.place(), error.what());
    }
}

}  // namespace sketchwarp
