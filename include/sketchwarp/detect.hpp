// Viola-Jones detection. The boxes are exactly those of OpenCV's CascadeClassifier::detectMultiScale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sketchwarp/cascade.hpp"
#include "sketchwarp/image.hpp"
#include "sketchwarp/isa.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

struct DetectOptions {
    /// The ratio of each window size to the one before, from 1.001 up.
    double scale = 1.1;
    /// A group of similar boxes is kept if it has more members than this. With 0 every box is kept, ungrouped.
    std::size_t min_neighbours = 3;
    /// Limits on the window, inclusive; 0 sets none. If no size is within them, the one nearest `min_size` is used.
    Size min_size{};
    Size max_size{};
    /// By default the widest that the CPU has. It never changes the result, and nor do threads.
    std::optional<Isa> isa{};
    /// 0 means every core.
    std::size_t threads = 0;
};

/// Throws UsageError for options that make no sense.
void validate(const DetectOptions& options);

struct Detection {
    /// In whole pixels, and inside the image.
    Box box;
    /// How many windows were merged into it.
    std::size_t neighbours = 1;
    /// For ranking: the margin by which each of those windows passed the last stage, summed.
    double score = 0;

    bool operator==(const Detection&) const = default;
};

/// The work of a scan.
struct ScanCounts {
    /// At every position and size.
    std::uint64_t windows = 0;
    /// How many came to each stage and, last, how many passed them all. A window does not come to the first stage if
    /// its standard deviation is at most 10 grey levels, or if that stage has just rejected its left neighbour.
    std::vector<std::uint64_t> reached;

    bool operator==(const ScanCounts&) const = default;
};

namespace vision {
class Scanner;
}

/// A cascade made ready to scan. It is immutable, so threads may share it.
class Detector {
public:
    /// Throws Error if the cascade is not valid.
    explicit Detector(Cascade cascade);

    const Cascade& cascade() const;

    /// Finds objects in a grey or RGB image, in order of x, y and size. Time is linear in the pixels; beside a grey
    /// copy of the image and the boxes, each thread needs about a megabyte.
    std::vector<Detection> detect(const Image& image, const DetectOptions& options = {},
                                  const Progress& progress = {}) const;

    /// Scans as `detect` does, and reports the work instead.
    ScanCounts count(const Image& image, const DetectOptions& options = {}) const;

private:
    std::shared_ptr<const vision::Scanner> scanner_;
};

}  // namespace sketchwarp
