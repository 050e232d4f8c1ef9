#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "io/input_file.hpp"

namespace sketchwarp {

/// Users' text for a message: in quotes, and cut short if it is long.
std::string excerpt(std::string_view text, std::size_t longest = 40);

/// Streams UTF-8 text as lines, without a byte-order mark or line ends (LF, CRLF or CR).
class LineReader {
public:
    static constexpr std::size_t max_line_bytes = 64 << 20;
    /// So many bytes can be read past the end of any text that this class returns.
    static constexpr std::size_t padding = 64;

    /// While it lives, lines can be read on trial; afterwards the reader is back where it was. Not to be nested.
    class Lookahead {
    public:
        explicit Lookahead(LineReader& lines);
        Lookahead(const Lookahead&) = delete;
        Lookahead& operator=(const Lookahead&) = delete;
        ~Lookahead();

        std::size_t bytes() const { return lines_.begin_ - *lines_.kept_; }

    private:
        LineReader& lines_;
        std::size_t number_;
    };

    /// The file must outlive the reader. Throws Error if it is not text.
    explicit LineReader(InputFile& file);

    /// The next line, valid until the next call.
    std::optional<std::string_view> next();
    /// The next line that is not blank and does not start with one of these marks, trimmed.
    std::optional<std::string_view> next_filled(std::string_view comment_marks = {});

    /// For parsers that find line ends themselves: the text that is in memory and unread, which may stop within a line.
    std::string_view buffered() const { return {buffer_.data() + begin_, end_ - begin_}; }
    /// Passes over whole lines of `buffered`.
    void skip(std::size_t bytes, std::size_t lines) {
        begin_ += bytes;
        number_ += lines;
    }

    const std::string& name() const { return file_.name(); }
    /// Of the last line read, counting from 1.
    std::size_t number() const { return number_; }
    /// Whether the file stopped within the last line read.
    bool lacks_line_end() const { return lacks_line_end_; }

    /// The end of a message about a line that is too short.
    std::string_view truncation_hint() const { return lacks_line_end_ ? ": the file is truncated" : ""; }

    /// Throws an Error that names the file and the last line read.
    template <class... Arguments>
    [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        sketchwarp::fail("{}:{}: {}", name(), number_, fmt::format(format, std::forward<Arguments>(arguments)...));
    }

private:
    bool refill();

    InputFile& file_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::optional<std::size_t> kept_;
    std::size_t number_ = 0;
    char line_end_ = '\n';
    bool lacks_line_end_ = false;
};

}  // namespace sketchwarp
