#include <algorithm>
#include <array>

#include "core/checks.hpp"
#include "io/annotations/readers.hpp"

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
        box_[0] = table.require_column({"x", "xmin", "x1", "left"});
        box_[1] = table.require_column({"y", "ymin", "y1", "top"});
        box_[2] = has_corners_ ? table.require_column({"xmax", "x2", "right"}) : table.require_column({"width", "w"});
        box_[3] = has_corners_ ? table.require_column({"ymax", "y2", "bottom"}) : table.require_column({"height", "h"});
    }

    Annotations read() && {
        while (table_.next()) {
            if (std::ranges::equal(table_.cells(), table_.header())) continue;
            require_no_extra_cells(table_);
            if (table_.cells().size() <= std::ranges::max(box_)) table_.fail("the row ends before its box");
            const std::uint32_t image = images_[name(image_)];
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
    std::string_view name(std::size_t column) {
        if (table_.text(column).empty()) table_.fail("column {} is empty", excerpt(table_.header()[column]));
        return table_.text(column);
    }

    LabelledBox read_box(std::uint32_t image) {
        const Box box{table_.number(box_[0]), table_.number(box_[1]), table_.number(box_[2]), table_.number(box_[3])};
        LabelledBox entry{has_corners_ ? box_between(box.x, box.y, box.width, box.height) : box, image};
        if (class_) entry.label = classes_[name(*class_)];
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
    NameIndex classes_{NameIndex::Spelling::loose};
    Annotations annotations_;
};

}  // namespace

void require_no_extra_cells(TableReader& table) {
    const auto cells = table.cells();
    const auto extra = cells.subspan(std::min(cells.size(), table.header().size()));
    if (!std::ranges::all_of(extra, &std::string_view::empty)) {
        table.fail("the row has {} cells, but the header has {}", cells.size(), table.header().size());
    }
}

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
