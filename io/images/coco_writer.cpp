#include "io/images/coco_writer.hpp"

#include <array>

#include "io/json.hpp"

namespace sketchwarp {

std::string coco_json(std::span<const DetectedImage> images, std::string_view category) {
    std::vector<Json> image_list;
    std::vector<Json> box_list;
    for (const DetectedImage& image : images) {
        const std::size_t image_id = image_list.size() + 1;
        image_list.push_back(Json::object(
            {{"id", image_id}, {"file_name", image.name}, {"width", image.size.width}, {"height", image.size.height}}));
        for (const auto& [box, neighbours, score] : image.detections) {
            box_list.push_back(
                Json::object({{"id", box_list.size() + 1},
                              {"image_id", image_id},
                              {"category_id", 1},
                              {"bbox", Json::array(std::array<Json, 4>{box.x, box.y, box.width, box.height})},
                              {"area", box.width * box.height},
                              {"iscrowd", 0},
                              {"neighbours", neighbours},
                              {"score", score}}));
        }
    }
    const std::array categories{Json::object({{"id", 1}, {"name", std::string(category)}})};
    const Json data_set = Json::object({{"categories", Json::array(categories)},
                                        {"images", Json::array(image_list)},
                                        {"annotations", Json::array(box_list)}});
    return data_set.text() + '\n';
}

}  // namespace sketchwarp
