#include "io/series/recordings/stream.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/fail.hpp"
#include "io/series/pairing.hpp"

namespace sketchwarp {
namespace {

/// An input with the same channels, whose one point is their positions. Pairing it then shows which stay, and where.
Input stand_in_for(const Input& input) {
    Input stand_in;
    stand_in.name = input.name;
    stand_in.channels = input.channels;
    stand_in.dataset = Dataset(input.dataset.dimensions(), input.dataset.kind());
    std::vector<double> positions(input.dataset.dimensions());
    std::iota(positions.begin(), positions.end(), 0.0);
    stand_in.dataset.add(positions);
    return stand_in;
}

}  // namespace

void RecordingStream::open(Input& file, bool has_columns) {
    file_name_ = file.name;
    dimensions_ = file.dataset.dimensions();
    Input paired = stand_in_for(file);
    if (has_columns) paired.formats.emplace("table");
    if (!has_columns) choose_numbered_channels(paired, options_.channels);
    pair(paired);
    kept_.assign(paired.dataset.values().begin(), paired.dataset.values().end());
    constants_.clear();
    for (std::size_t position = 0; position < file.channels.size(); ++position) {
        if (std::ranges::count(kept_, position) > 0) continue;
        constants_.push_back({position, quoted_name(file.channels[position].name)});
        file.other_columns[std::string(constant_column)].insert(constants_.back().name);
    }
    if (model_) return;
    model_ = std::move(paired);
    for (Channel& channel : model_->channels) channel.varies = true;
}

void RecordingStream::pair(Input& file) {
    if (!model_ && patterns_ == nullptr) return drop_constant_channels(file);
    Input earlier = model_ ? stand_in_for(*model_) : Input();
    Input& other = model_ ? earlier : *patterns_;
    // Channels that the user named are paired as they were given.
    if (options_.channels.empty() || file.dataset.dimensions() != other.dataset.dimensions())
        pair_channels(other, file, options_.notes);
    if (file.dataset.dimensions() == other.dataset.dimensions()) return;
    fail("the dimensions differ: {} has {} and {} has {}; --channels picks some, and --rows says what a row is",
         file.name, file.dataset.dimensions(), other.name, other.dataset.dimensions());
}

void RecordingStream::add(const Record& record) {
    const bool is_timed = record.clock != Times::none && record.times.size() * dimensions_ == record.values.size();
    const std::span<const double> times = is_timed ? record.times : std::span<const double>();
    if (!record.continues) begin_recording(record, times);
    if (std::isnan(usual_step_)) usual_step_ = usual_step_of(times);
    const std::span<const double> values = chosen_channels(record.values);

    std::size_t start = 0;
    bool follows_jump = false;
    for (std::size_t point = 0; point < times.size(); ++point) {
        const double before = std::exchange(last_time_, times[point]);
        const double steps = (times[point] - before) / usual_step_;
        if (!(steps > skip_steps)) continue;
        (steps > jump_steps ? jumps_ : skips_).add(before, times[point], record.clock);
        if (steps <= jump_steps) continue;
        hand_on(values.subspan(start * kept_.size(), (point - start) * kept_.size()),
                times.subspan(start, point - start), std::exchange(follows_jump, true));
        start = point;
    }
    hand_on(values.subspan(start * kept_.size()), times.subspan(start), follows_jump);
}

void RecordingStream::close() {
    skips_.tell(options_.notes, file_name_, "matches may span such a step");
    jumps_.tell(options_.notes, file_name_, "such a step is a gap, unless you give --time-column none");
}

void RecordingStream::begin_recording(const Record& record, std::span<const double> times) {
    recordings.push_back({record.id, times.empty() ? Times::none : record.clock});
    for (Constant& constant : constants_) constant.value = NAN;
    usual_step_ = last_time_ = NAN;
}

std::span<const double> RecordingStream::chosen_channels(std::span<const double> values) {
    if (kept_.size() == dimensions_ && std::ranges::is_sorted(kept_, std::less_equal())) return values;
    const std::size_t points = values.size() / dimensions_;
    narrowed_.resize(points * kept_.size());
    for (std::size_t point = 0; point < points; ++point) {
        const double* all = &values[point * dimensions_];
        for (std::size_t d = 0; d < kept_.size(); ++d) narrowed_[point * kept_.size() + d] = all[kept_[d]];
        for (Constant& constant : constants_) {
            const double value = all[constant.position];
            if (std::isnan(constant.value)) constant.value = value;
            if (std::isnan(value) || value == constant.value) continue;
            fail(
                "{}: {} was left out as constant, but changes at point {} of series {}; name those to compare with "
                "--channels",
                file_name_, constant.name, recordings.back().points + point, recordings.size() - 1);
        }
    }
    return narrowed_;
}

void RecordingStream::hand_on(std::span<const double> values, std::span<const double> times, bool follows_jump) {
    if (values.empty()) return;
    std::uint64_t& points = recordings.back().points;
    sink_({recordings.size() - 1, points, values, times, follows_jump, share_read()});
    points += values.size() / kept_.size();
}

}  // namespace sketchwarp
