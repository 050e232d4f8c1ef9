#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "sketchwarp/train.hpp"

namespace sketchwarp::vision {

/// The inputs of a run, made ready: all grey, and the positives at the window's size and split in two.
class TrainingSet {
public:
    /// Throws Error if there are too few positives. Grey backgrounds are not copied, and must outlive this object.
    TrainingSet(std::span<const Image> positives, std::span<const Image> backgrounds, const TrainOptions& options);
    TrainingSet(const TrainingSet&) = delete;
    TrainingSet& operator=(const TrainingSet&) = delete;

    Size window() const { return window_; }
    const std::vector<Image>& positives() const { return positives_; }
    const std::vector<Image>& held_out() const { return held_out_; }
    const std::vector<const Image*>& backgrounds() const { return backgrounds_; }
    std::size_t too_flat() const { return too_flat_; }

    /// Of the samples as they first were, and of the options that shape a stage.
    const std::string& fingerprint() const { return fingerprint_; }

    /// Drops the positives that the stage rejects.
    void keep_survivors(const Stage& stage);

private:
    void split_positives(std::span<const Image> positives, const TrainOptions& options);
    std::string take_fingerprint(const TrainOptions& options) const;

    Size window_;
    std::vector<Image> positives_;
    std::vector<Image> held_out_;
    std::size_t too_flat_ = 0;
    std::deque<Image> own_backgrounds_;
    std::vector<const Image*> backgrounds_;
    std::string fingerprint_;
};

}  // namespace sketchwarp::vision
