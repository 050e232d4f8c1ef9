#include "io/line_reader.hpp"

#include <algorithm>
#include <cstring>

#include "core/text.hpp"

namespace sketchwarp {
namespace {

// Small enough to stay in the cache and to cost few page faults.
constexpr std::size_t bytes_a_read = 1 << 16;

}  // namespace

std::string excerpt(std::string_view text, std::size_t longest) {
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
    if (buffered().find('\0') != std::string_view::npos)
        sketchwarp::fail("{}: is not UTF-8 text; save it as UTF-8", name());
    begin_ = buffered().size() - without_byte_order_mark(buffered()).size();
    if (buffered().find('\n') == std::string_view::npos && trim(buffered()).find('\r') != std::string_view::npos)
        line_end_ = '\r';
}

std::optional<std::string_view> LineReader::next() {
    std::size_t length = buffered().find(line_end_);
    while (length == std::string_view::npos) {
        const std::size_t searched = buffered().size();
        if (!refill()) break;
        length = buffered().find(line_end_, searched);
    }
    if (buffered().empty()) return std::nullopt;
    lacks_line_end_ = length == std::string_view::npos;
    std::string_view line = buffered().substr(0, length);
    skip(line.size() + (lacks_line_end_ ? 0 : 1), 1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

std::optional<std::string_view> LineReader::next_filled(std::string_view comment_marks) {
    while (const auto line = next()) {
        const std::string_view text = trim(*line);
        if (!text.empty() && comment_marks.find(text.front()) == std::string_view::npos) return text;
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
    buffer_.resize(std::max(buffer_.size(), std::max(end_, bytes_a_read / 4) + bytes_a_read + padding));
    const std::size_t count = file_.read(buffer_.data() + end_, bytes_a_read);
    end_ += count;
    return count > 0;
}

}  // namespace sketchwarp
