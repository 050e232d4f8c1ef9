#include <algorithm>
#include <tuple>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/pixels.hpp"
#include "sketchwarp/detect.hpp"
#include "vision/grouping.hpp"
#include "vision/scanner.hpp"

namespace sketchwarp {

using namespace vision;

namespace {

/// Closer scales would round to the same window many times over.
constexpr double min_scale = 1.001;

/// Scans every slice, and calls `collect(slice, result, thread)` for each.
template <class Collect>
void scan_image(const Scanner& scanner, const Image& image, const DetectOptions& options, const Progress& progress,
                const Collect& collect) {
    validate(options);
    require_whole_image(image);
    const Image converted = image.channels == 1 ? Image() : to_grey(image);
    const Image& grey = image.channels == 1 ? image : converted;
    const std::vector<Slice> slices = plan_slices({image.width, image.height}, scanner.cascade().window, options);
    const Isa isa = choose_isa(options.isa);
    std::vector<TileScratch> scratch(choose_threads(options.threads));
    const auto scan_slice = [&](std::size_t slice, std::size_t thread) {
        collect(slices[slice], scanner.scan(grey, slices[slice], isa, scratch[thread]), thread);
    };
    parallel_for(slices.size(), options.threads, scan_slice, progress);
}

}  // namespace

void validate(const DetectOptions& options) {
    if (!(options.scale >= min_scale)) fail<UsageError>("the scale factor must be at least {}", min_scale);
    for (const auto side : {&Size::width, &Size::height}) {
        const int least = options.min_size.*side;
        const int most = options.max_size.*side;
        if (least < 0 || most < 0) fail<UsageError>("a size limit cannot be negative");
        if (most != 0 && least > most) fail<UsageError>("the least size, {}, is above the greatest, {}", least, most);
    }
    choose_isa(options.isa);
    choose_threads(options.threads);
}

Detector::Detector(Cascade cascade) {
    validate(cascade);
    scanner_ = std::make_shared<const Scanner>(std::move(cascade));
}

const Cascade& Detector::cascade() const { return scanner_->cascade(); }

std::vector<Detection> Detector::detect(const Image& image, const DetectOptions& options,
                                        const Progress& progress) const {
    std::vector<std::vector<Detection>> found(choose_threads(options.threads));
    scan_image(*scanner_, image, options, progress,
               [&](const Slice& slice, const SliceResult& result, std::size_t thread) {
                   for (const vision::PassedWindow& survivor : result.passed) {
                       const double margin = survivor.votes - pass_mark(cascade().stages.back());
                       found[thread].push_back(
                           {box_of(slice.level, cascade().window, survivor.column, survivor.row), 1, margin});
                   }
               });
    std::vector<Detection> windows;
    for (const std::vector<Detection>& part : found) windows.insert(windows.end(), part.begin(), part.end());

    std::vector<Detection> detections = group_detections(std::move(windows), options.min_neighbours);
    for (Detection& detection : detections) {
        detection.box.width = std::min(detection.box.width, image.width - detection.box.x);
        detection.box.height = std::min(detection.box.height, image.height - detection.box.y);
    }
    std::ranges::sort(detections, {}, [](const Detection& d) {
        return std::tuple(d.box.x, d.box.y, d.box.width, d.box.height, d.score);
    });
    return detections;
}

ScanCounts Detector::count(const Image& image, const DetectOptions& options) const {
    ScanCounts counts{0, std::vector<std::uint64_t>(cascade().stages.size() + 1)};
    scan_image(*scanner_, image, options, {},
               [&](const Slice& slice, const SliceResult& result, std::size_t /*thread*/) {
#pragma omp critical(sketchwarp_scan_counts)
                   {
                       counts.windows += static_cast<std::uint64_t>(slice.rows) * slice.level.columns;
                       std::ranges::transform(counts.reached, result.reached, counts.reached.begin(), std::plus());
                   }
               });
    return counts;
}

}  // namespace sketchwarp
