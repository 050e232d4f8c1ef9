// Quick, Draw! .bin. A drawing has a key (8 bytes), a country (2), whether it was recognised (1), a time (4) and its
// number of strokes (2). A stroke has its number of points (2), then a byte for each x, then one for each y.
#include <algorithm>

#include "io/series/readers.hpp"

namespace sketchwarp {
namespace {

constexpr std::size_t country_offset = 8;
constexpr std::size_t recognised_offset = 10;
constexpr std::size_t header_bytes = 15;

std::uint8_t byte_at(std::string_view bytes, std::size_t offset) { return static_cast<std::uint8_t>(bytes[offset]); }

class BinReader {
public:
    BinReader(InputFile& file, Collector& collector) : file_(file), collector_(collector) {}

    void read() {
        collector_.label_by_file_name(record_);
        while (!collector_.full() && !file_.peek(1).empty()) {
            if (byte_at(take(header_bytes), recognised_offset) > 1) {
                fail("{}: drawing {} does not start as a Quick, Draw! drawing does", file_.name(), collector_.count());
            }
            record_.values.clear();
            record_.stroke_starts.clear();
            for (std::size_t strokes = take_count(); strokes > 0; --strokes) add_stroke();
            collector_.add(record_);
        }
    }

private:
    std::string_view take(std::size_t size) {
        file_.read(bytes_, size);
        if (bytes_.size() < size) fail("{}: the file is truncated within drawing {}", file_.name(), collector_.count());
        return bytes_;
    }

    std::size_t take_count() {
        const std::string_view bytes = take(2);
        return byte_at(bytes, 0) + 256U * byte_at(bytes, 1);
    }

    void add_stroke() {
        const std::size_t length = take_count();
        const std::string_view bytes = take(2 * length);
        for (std::size_t point = 0; point < length; ++point) {
            record_.values.push_back(byte_at(bytes, point));
            record_.values.push_back(byte_at(bytes, length + point));
            record_.stroke_starts.push_back(point == 0 ? 1 : 0);
        }
    }

    InputFile& file_;
    Collector& collector_;
    std::string bytes_;
    Record record_{.dimensions = 2, .kind = Dataset::Kind::sketches};
};

}  // namespace

bool starts_like_bin(InputFile& file) {
    const std::string_view head = file.peek(header_bytes);
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    return head.size() == header_bytes && std::ranges::all_of(head.substr(country_offset, 2), is_capital) &&
           byte_at(head, recognised_offset) <= 1;
}

void read_bin(InputFile& file, Collector& collector) { BinReader(file, collector).read(); }

}  // namespace sketchwarp
