sketchwarp_module(io sketchwarp_vision sketchwarp_metrics sketchwarp_core fmt::fmt FastFloat::fast_float
                  simdjson::simdjson pugixml::pugixml ZLIB::ZLIB PNG::PNG JPEG::JPEG exif::exif
                  nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
