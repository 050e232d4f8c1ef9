#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "plots/drawings/scene.hpp"
#include "plots/drawings/series.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::cli {

/// A folder of pictures.
class Pictures {
public:
    /// Declares --pictures, which draws `what`, and --picture-format.
    void declare(Arguments& arguments, std::string_view what = "each query and its neighbours");

    bool wanted() const { return !folder_.empty(); }
    const std::filesystem::path& folder() const { return folder_; }

    /// The name has no ending.
    void write(std::string_view name, const plots::Scene& scene) const;

    /// If pictures are wanted, writes query-<number> for each query, counting from `first_number`. Give it the series
    /// as they were read, not their features.
    void draw_search(const plots::FetchReference& references, const Dataset& queries, const SearchResult& result,
                     std::size_t first_number = 0) const;

private:
    std::filesystem::path folder_;
    plots::SceneFormat format_ = plots::SceneFormat::svg;
};

/// The picture of one pair.
class AlignmentPicture {
public:
    /// Declares --picture.
    void declare(Arguments& arguments);

    bool wanted() const { return !file_.empty(); }
    /// Throws UsageError if the file's name gives no known format.
    void check_ending() const;

    /// Draws the first series of each data set. Give it the series and the options that the path was found with.
    void draw(const Dataset& a, const Dataset& b, std::span<const PathStep> path, const Options& options) const;

private:
    std::filesystem::path file_;
};

}  // namespace sketchwarp::cli
