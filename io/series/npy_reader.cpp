// The series of a NumPy array.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/text.hpp"
#include "io/csv_writer.hpp"
#include "io/series/file_names.hpp"
#include "io/series/npy_header.hpp"
#include "io/series/readers.hpp"
#include "io/series/runs.hpp"

namespace sketchwarp {
namespace {

class NpyReader {
public:
    NpyReader(InputFile& file, Collector& collector) : file_(file), collector_(collector) {}

    void read() {
        constexpr std::size_t most_streamed_values = std::size_t{1} << 60;
        require_limits(collector_.takes_pieces() ? most_streamed_values / series_ : max_series_values);
        read_labels();
        const bool channels_come_first = is_one_series() ? settle_two_axes() : settle_axes();
        if (collector_.takes_pieces() && label_column_ == LabelColumn::none && stream(channels_come_first)) return;
        require_limits(max_series_values);
        const std::size_t series_values = dimensions_ * length_;
        // In column-major order each series is spread over the whole array.
        if (header_.column_major) take_elements(series_ * series_values);
        while (collector_.count() < series_ && !collector_.full()) {
            runs_.resize(series_values);
            if (header_.column_major) {
                type_.convert(&bytes_[collector_.count() * type_.size()], series_ * type_.size(), runs_);
            } else {
                take_elements(series_values);
                type_.convert(bytes_.data(), type_.size(), runs_);
            }
            if (channels_come_first == header_.column_major) {
                record_.dimensions = dimensions_;
                record_.values.swap(runs_);
            } else {
                interleave(runs_, dimensions_, record_);
            }
            set_label();
            collector_.add(record_);
        }
        require_end();
    }

private:
    void require_end() {
        if (!collector_.full() && !file_.peek(1).empty()) refuse("has more data than its shape holds");
    }

    /// Hands the series over in pieces. Returns false, having read nothing, if the file's order does not allow that.
    bool stream(bool channels_come_first) {
        // From one element to that of the next series, point or channel.
        const std::size_t across = header_.column_major ? series_ : 1;
        const bool is_interleaved = dimensions_ == 1 || channels_come_first == header_.column_major;
        const std::size_t series_step = header_.column_major ? 1 : length_ * dimensions_;
        const std::size_t point_step = across * (is_interleaved ? dimensions_ : 1);
        const std::size_t channel_step = across * (is_interleaved ? 1 : length_);
        const bool is_in_order = is_interleaved && across == 1;
        if (!is_in_order && (point_step > most_assumed_channels || !open_for_seeking())) return false;

        constexpr std::size_t values_a_piece = 1 << 15;
        const std::size_t whole = collector_.options().dimensions.value_or(dimensions_);
        if (std::max(whole, dimensions_) > values_a_piece) return false;
        const std::size_t points_a_piece = (values_a_piece / whole + 1) * std::max<std::size_t>(whole / dimensions_, 1);
        record_.dimensions = dimensions_;
        for (std::size_t series = 0; series < series_ && !collector_.full(); ++series) {
            for (std::size_t point = 0; point < length_; point += points_a_piece) {
                const std::size_t points = std::min(points_a_piece, length_ - point);
                if (is_in_order) {
                    take_values(points * dimensions_);
                } else {
                    gather_values(series * series_step + point * point_step, points, point_step, channel_step);
                }
                record_.continues = point > 0;
                collector_.add(record_);
            }
        }
        if (is_in_order) require_end();
        return true;
    }

    /// Doubles are read straight into the record.
    void take_values(std::size_t count) {
        record_.values.resize(count);
        if (type_.code != "f8" || header_.big_endian) {
            take_elements(count);
            return type_.convert(bytes_.data(), type_.size(), record_.values);
        }
        const std::size_t size = count * sizeof(double);
        if (file_.read(reinterpret_cast<char*>(record_.values.data()), size) < size) refuse(npy_is_truncated);
    }

    /// Only a plain file of just the array's size will do; a pipe or a gzipped file has no such size.
    bool open_for_seeking() {
        std::error_code no_size;
        const std::uintmax_t size = std::filesystem::file_size(collector_.path(), no_size);
        if (collector_.path() == "-" || size != header_.size + series_ * length_ * dimensions_ * type_.size())
            return false;
        seekable_.reset(std::fopen(collector_.path().c_str(), "rb"));
        return seekable_ && std::fgetc(seekable_.get()) == static_cast<unsigned char>(npy_magic[0]);
    }

    void gather_values(std::size_t first, std::size_t points, std::size_t point_step, std::size_t channel_step) {
        runs_.resize(points * dimensions_);
        bytes_.resize(((points - 1) * point_step + 1) * type_.size());
        for (std::size_t d = 0; d < dimensions_; ++d) {
            const auto offset = static_cast<long>(header_.size + (first + d * channel_step) * type_.size());
            if (std::fseek(seekable_.get(), offset, SEEK_SET) != 0 ||
                std::fread(bytes_.data(), bytes_.size(), 1, seekable_.get()) != 1)
                refuse(npy_is_truncated);
            order_bytes();
            type_.convert(bytes_.data(), point_step * type_.size(), std::span(runs_).subspan(d * points, points));
        }
        interleave(runs_, dimensions_, record_);
    }

    [[noreturn]] void refuse(std::string_view cause) const { fail("{}: {}", file_.name(), cause); }

    void take_elements(std::size_t count) {
        take_npy_bytes(file_, count * type_.size(), bytes_);
        order_bytes();
    }

    void order_bytes() {
        if (!header_.big_endian) return;
        for (std::size_t i = 0; i < bytes_.size(); i += type_.size())
            std::reverse(&bytes_[i], &bytes_[i + type_.size()]);
    }

    void require_limits(std::size_t values) const {
        if (series_ > max_series || length_ > values / dimensions_)
            refuse(fmt::format("the shape {} is over the limit of {} series of {} values", header_.shape_text,
                               max_series, values));
    }

    void read_labels() {
        const std::filesystem::path path = labels_file_of(collector_.path());
        std::error_code ignored;
        if (!std::filesystem::exists(path, ignored)) return choose_label_column();
        is_ours_ = true;
        InputFile file(path);
        LineReader lines(file);
        while (const auto line = lines.next()) {
            if (labels_.size() < series_) {
                labels_.emplace_back(*line);
            } else if (!trim(*line).empty()) {
                lines.fail("there are more labels than the {} series of {}", series_, file_.name());
            }
        }
        if (labels_.size() < series_) {
            fail("{}: has {} labels for the {} series of {}", file.name(), labels_.size(), series_, file_.name());
        }
    }

    /// For `find`, two axes may be the points and the channels of one series, as the rows and columns of a table are.
    bool is_one_series() const {
        const ReadOptions& options = collector_.options();
        if (axes_ != 2 || !collector_.serves_find()) return false;
        if (options.rows || options.axes) return options.rows != RowIs::series;
        return length_ <= most_assumed_channels && series_ > length_ && !is_ours_ && !options.label_column &&
               !options.dimensions;
    }

    /// These two return whether the channels come before the points.
    bool settle_two_axes() {
        const bool channels_come_first = collector_.options().axes == Axes::channels_points;
        dimensions_ = std::exchange(series_, 1);
        if (!channels_come_first) std::swap(dimensions_, length_);
        label_column_ = LabelColumn::none;
        collector_.note(fmt::format("read as one series of {} points with {} channel{}", length_, dimensions_,
                                    dimensions_ == 1 ? "" : "s"));
        return channels_come_first;
    }

    bool settle_axes() {
        const std::optional<Axes> asked = collector_.options().axes;
        if (axes_ == 3 && !asked && !is_ours_ && dimensions_ > length_) {
            refuse(
                fmt::format("in the usual order its series would have {} channels and only {} points; give --axes "
                            "points,channels or channels,points",
                            dimensions_, length_));
        }
        if (axes_ < 3 || asked != Axes::points_channels) return true;
        std::swap(dimensions_, length_);
        return false;
    }

    void choose_label_column() {
        label_column_ = axes_ == 2 ? collector_.options().label_column.value_or(LabelColumn::none) : LabelColumn::none;
        if (label_column_ != LabelColumn::none)
            collector_.note("one column is read as the labels, as --label-column asks");
    }

    void set_label() {
        if (!labels_.empty()) record_.label = labels_[collector_.count()];
        if (label_column_ == LabelColumn::none) return;
        const auto label = label_column_ == LabelColumn::first ? record_.values.begin() : record_.values.end() - 1;
        record_.label = Cell(*label).text;
        record_.values.erase(label);
    }

    InputFile& file_;
    Collector& collector_;
    const NpyHeader header_ = read_npy_header(file_);
    const ElementType type_ = header_.type;
    const std::size_t axes_ = header_.shape.size();
    /// Whether `convert` wrote it, so that its axes are known.
    bool is_ours_ = header_.is_ours;
    std::size_t series_ = axes_ == 1 ? 1 : header_.shape[0];
    std::size_t dimensions_ = axes_ == 3 ? header_.shape[1] : 1;
    std::size_t length_ = header_.shape.back();
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> seekable_{nullptr, std::fclose};
    std::vector<std::string> labels_;
    LabelColumn label_column_ = LabelColumn::none;
    std::string bytes_;
    std::vector<double> runs_;
    Record record_;
};

}  // namespace

void read_npy(InputFile& file, Collector& collector) { NpyReader(file, collector).read(); }

}  // namespace sketchwarp
