#include <algorithm>
#include <array>

#include "io/annotations/readers.hpp"
#include "metrics/checks.hpp"

namespace sketchwarp {
namespace {

bool find_image_header(TableReader& table) {
    while (table.find_header({"image", "file_name", "file", "image_name", "image_id"})) {
        if (table.header().size() > 4) return true;
    }
    return false;
}

class BoxTable {
public:
    explicit BoxTable(TableReader& table)
        : table_(table),
          image_name_(table.column({"image", "file_name", "file", "image_name"})),
          image_(image_name_ ? *image_name_ : table.require_column({"image_id"})),
          class_name_(table.column({"class", "label", "category", "class_name", "category_name"})),
          class_(class_name_ ? class_name_ : table.column({"category_id", "class_id"})),
          score_(table.column({"score", "confidence", "conf"})),
          difficult_(table.column({"difficult"})),
          crowd_(table.column({"crowd", "is_crowd"})),
          area_(table.column({"area"})),
          has_corners_(table.column({"xmax", "x2", "right"}).has_value()) {
        box_[0] = edge_column({"xmin", "x1", "left"}, "x");
        box_[1] = edge_column({"ymin", "y1", "top"}, "y");
        box_[2] = has_corners_ ? table.require_column({"xmax", "x2", "right"}) : size_column("width", "w");
        box_[3] = has_corners_ ? table.require_column({"ymax", "y2", "bottom"}) : size_column("height", "h");
    }

    Annotations read() && {
        while (table_.next()) {
            if (std::ranges::equal(table_.cells(), table_.header())) continue;
            table_.require_no_extra_cells();
            if (table_.cells().size() <= std::ranges::max(box_)) table_.fail("the row ends before its box");
            const std::uint32_t image = images_[table_.filled_text(image_)];
            const auto is_blank = [this](std::size_t column) { return table_.text(column).empty(); };
            if (!std::ranges::all_of(box_, is_blank)) annotations_.boxes.push_back(read_box(image));
        }
        for (Identity& image : identities(images_, image_name_ ? &Identity::name : &Identity::id)) {
            annotations_.images.push_back({std::move(image)});
        }
        annotations_.classes = identities(classes_, class_name_ ? &Identity::name : &Identity::id);
        annotations_.has_scores = score_.has_value();
        return std::move(annotations_);
    }

private:
    /// Beside a column such as xmin, x may be the centre.
    std::size_t edge_column(TableReader::Names edge, std::string_view coordinate) const {
        const Column found = table_.column(edge);
        return found ? *found : table_.require_column({coordinate});
    }

    std::size_t size_column(std::string_view word, std::string_view letter) const {
        if (table_.column({word}) && table_.column({letter})) {
            table_.fail("either of the columns '{}' and '{}' could be the box's; rename the other", word, letter);
        }
        return table_.require_column({word, letter});
    }

    LabelledBox read_box(std::uint32_t image) {
        const Box box{table_.number(box_[0]), table_.number(box_[1]), table_.number(box_[2]), table_.number(box_[3])};
        LabelledBox entry{has_corners_ ? box_between(box.x, box.y, box.width, box.height) : box, image};
        if (class_) entry.label = classes_[table_.filled_text(*class_)];
        if (score_) entry.score = table_.number(*score_);
        if (area_) entry.area = table_.number(*area_);
        try {
            require_valid(entry.box);
            if (entry.area < 0) fail("the area is negative");
            if (difficult_ && parse_flag(table_.text(*difficult_))) entry.role = Role::difficult;
            if (crowd_ && parse_flag(table_.text(*crowd_))) entry.role = Role::crowd;
        } catch (const Error& error) {
            table_.fail("{}", error.what());
        }
        return entry;
    }

    using Column = std::optional<std::size_t>;

    TableReader& table_;
    Column image_name_;
    std::size_t image_;
    Column class_name_;
    Column class_;
    Column score_;
    Column difficult_;
    Column crowd_;
    Column area_;
    bool has_corners_;
    std::array<std::size_t, 4> box_{};
    NameIndex images_;
    NameIndex classes_;
    Annotations annotations_;
};

}  // namespace

bool has_box_header(const BoxFile& file) {
    InputFile input(file.name, file.bytes);
    LineReader lines(input);
    TableReader table(lines);
    return find_image_header(table) && table.column({"y", "ymin", "y1", "top"});
}

Annotations parse_box_table(const BoxFile& file) {
    InputFile input(file.name, file.bytes);
    LineReader lines(input);
    TableReader table(lines);
    if (!find_image_header(table)) fail("{}: no header has the columns image, x, y, width and height", file.name);
    return BoxTable(table).read();
}

}  // namespace sketchwarp
