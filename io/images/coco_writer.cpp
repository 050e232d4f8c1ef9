#include "io/images/coco_writer.hpp"

#include <fmt/core.h>

#include "io/json_string.hpp"

namespace sketchwarp {

std::string coco_json(std::span<const DetectedImage> images, std::string_view category) {
    const auto append = [](std::string& list, const std::string& entry) {
        list.append(list.empty() ? "\n  " : ",\n  ").append(entry);
    };
    std::string image_list;
    std::string box_list;
    std::size_t image_id = 0;
    std::size_t box_id = 0;
    for (const DetectedImage& image : images) {
        append(image_list, fmt::format(R"({{"id": {}, "file_name": {}, "width": {}, "height": {}}})", ++image_id,
                                       json_string(image.name), image.size.width, image.size.height));
        for (const Detection& found : image.detections) {
            const Box& box = found.box;
            append(box_list, fmt::format(R"({{"id": {}, "image_id": {}, "category_id": 1, "bbox": [{}, {}, {}, {}], )"
                                         R"("area": {}, "iscrowd": 0, "neighbours": {}, "score": {}}})",
                                         ++box_id, image_id, box.x, box.y, box.width, box.height,
                                         box.width * box.height, found.neighbours, found.score));
        }
    }
    return fmt::format("{{\"categories\": [{{\"id\": 1, \"name\": {}}}],\n\"images\": [{}],\n\"annotations\": [{}]}}\n",
                       json_string(category), image_list, box_list);
}

}  // namespace sketchwarp
