// The image at each scale. Features keep their size and the image shrinks, with OpenCV's rounding throughout.
#pragma once

#include <cstdint>
#include <vector>

#include "sketchwarp/detect.hpp"
#include "vision/tile_routines.hpp"

namespace sketchwarp::vision {

struct Level {
    float scale = 1;
    /// Of the shrunken image.
    Size size;
    /// Pixels from one window to the next, on both axes.
    int step = 1;
    /// Of windows.
    int columns = 0;
    int rows = 0;
};

/// Rows of windows of one level: the unit of work for a thread.
struct Slice {
    Level level;
    int first_row = 0;
    int rows = 0;
};

/// Covers every window that the options ask for, from the smallest up.
std::vector<Slice> plan_slices(Size image, Size window, const DetectOptions& options);

/// Where the window at this column and row of the level lies in the image. It may stick out by a pixel or so.
Box box_of(const Level& level, Size window, int column, int row);

/// The source of pixel `index` when an axis of `from` pixels is resized to `to`. Past either end it repeats the last.
Tap tap_of(int index, int from, int to);

/// The part at (x, y) of a grey image resized bilinearly to `resized`, as cv::INTER_LINEAR_EXACT resizes.
Image resized_part(const Image& image, Size resized, int x, int y, Size part);

}  // namespace sketchwarp::vision
