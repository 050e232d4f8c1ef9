#include "io/line_reader.hpp"

#include <algorithm>
#include <cstring>

#include "core/text.hpp"

namespace sketchwarp {
namespace {

// Small enough to stay in the cache and to cost few page faults.
constexpr std::size_t chunk_bytes = 1 << 16;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t npos = std::string_view::npos;

}  // namespace

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    if (text.size() <= longest) return fmt::format("'{}'", text);
    std::size_t cut = longest;
    while (cut > 0 && (text[cut] & 0xc0) == 0x80) --cut;  // Not within a UTF-8 character.
    return fmt::format("'{}...'", text.substr(0, cut));
}

LineReader::Lookahead::Lookahead(LineReader& lines) : lines_(lines), number_(lines.number_) {
    lines.kept_ = lines.begin_;
}

LineReader::Lookahead::~Lookahead() {
    lines_.begin_ -= bytes();
    lines_.kept_.reset();
    lines_.number_ = number_;
}

LineReader::LineReader(InputFile& file) : file_(file) {
    refill();
    if (buffered().find('\0') != npos) sketchwarp::fail("{}: is not UTF-8 text; save it as UTF-8", name());
    if (buffered().starts_with(byte_order_mark)) begin_ = byte_order_mark.size();
    if (buffered().find('\n') == npos && trim(buffered()).find('\r') != npos) line_end_ = '\r';
}

std::optional<std::string_view> LineReader::next() {
    std::size_t length = buffered().find(line_end_);
    while (length == npos) {
        const std::size_t searched = buffered().size();
        if (!refill()) break;
        length = buffered().find(line_end_, searched);
    }
    if (buffered().empty()) return std::nullopt;
    lacks_line_end_ = length == npos;
    std::string_view line = buffered().substr(0, length);
    skip(line.size() + (lacks_line_end_ ? 0 : 1), 1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

std::optional<std::string_view> LineReader::next_filled(std::string_view comment_marks) {
    while (const auto line = next()) {
        const std::string_view text = trim(*line);
        if (!text.empty() && comment_marks.find(text.front()) == npos) return text;
    }
    return std::nullopt;
}

bool LineReader::refill() {
    if (const std::size_t done = kept_.value_or(begin_); done > 0) {
        std::memmove(buffer_.data(), buffer_.data() + done, end_ - done);
        begin_ -= done;
        end_ -= done;
        if (kept_) kept_ = 0;
    }
    if (buffered().size() > max_line_bytes || begin_ > 2 * max_line_bytes) {
        sketchwarp::fail("{}:{}: the line is longer than the limit of {} MiB", name(), number_ + 1,
                         max_line_bytes >> 20);
    }
    buffer_.resize(std::max(buffer_.size(), std::max(end_, chunk_bytes / 4) + chunk_bytes + padding));
    const std::size_t count = file_.read(buffer_.data() + end_, chunk_bytes);
    end_ += count;
    return count > 0;
}

}  // namespace sketchwarp
