#include <algorithm>
#include <tuple>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/raster.hpp"
#include "sketchwarp/detect.hpp"
#include "vision/grouping.hpp"
#include "vision/scanner.hpp"

namespace sketchwarp {

using namespace vision;

namespace {

/// Closer scales would round to the same window many times over.
constexpr double min_scale = 1.001;

/// Scans every band, and calls `collect(band, result, thread)` for each.
template <class Collect>
void scan_image(const Scanner& scanner, const Image& image, const DetectOptions& options, const Progress& progress,
                const Collect& collect) {
    validate(options);
    require_whole_image(image);
    const Image converted = image.channels == 1 ? Image() : to_grey(image);
    const Image& grey = image.channels == 1 ? image : converted;
    const std::vector<Band> bands = plan_bands({image.width, image.height}, scanner.cascade().window, options);
    const Isa isa = choose_isa(options.isa);
    std::vector<TileScratch> scratch(choose_threads(options.threads));
    const auto scan_band = [&](std::size_t band, std::size_t thread) {
        collect(bands[band], scanner.scan(grey, bands[band], isa, scratch[thread]), thread);
    };
    parallel_for(bands.size(), options.threads, scan_band, progress);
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
               [&](const Band& band, const BandResult& result, std::size_t thread) {
                   for (const vision::Hit& hit : result.hits) {
                       const double margin = hit.votes - pass_mark(cascade().stages.back());
                       found[thread].push_back({box_of(band.level, cascade().window, hit.column, hit.row), 1, margin});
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
    scan_image(*scanner_, image, options, {}, [&](const Band& band, const BandResult& result, std::size_t /*thread*/) {
#pragma omp critical(sketchwarp_scan_counts)
        {
            counts.windows += static_cast<std::uint64_t>(band.rows) * band.level.columns;
            std::ranges::transform(counts.reached, result.reached, counts.reached.begin(), std::plus());
        }
    });
    return counts;
}

}  // namespace sketchwarp
