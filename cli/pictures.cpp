#include "cli/pictures.hpp"

#include <fmt/core.h>

#include "cli/terminal.hpp"

namespace sketchwarp::cli {

void Pictures::declare(Arguments& arguments, std::string_view what) {
    arguments.output("--pictures", folder_, fmt::format("Draw {} into this folder", what)).shown_as("DIR");
    arguments
        .add(
            "--picture-format", [this](const std::string& name) { format_ = plots::parse_scene_format(name); },
            "svg (the default), png or ppm")
        .shown_as("FORMAT");
}

void Pictures::write(std::string_view name, const plots::Scene& scene) const {
    plots::write_scene(folder_ / fmt::format("{}.{}", name, name_of(format_)), scene);
}

void Pictures::draw_search(const plots::FetchReference& references, const Dataset& queries, const SearchResult& result,
                           std::size_t first_number) const {
    if (!wanted()) return;
    ProgressLine line("drawing");
    const Progress progress = line;
    for (std::size_t query = 0; query < queries.size(); ++query) {
        const std::size_t number = first_number + query;
        write(fmt::format("query-{}", number), plots::neighbours_scene(references, queries, result, query, number));
        if (progress) progress(query + 1, queries.size());
    }
}

void AlignmentPicture::declare(Arguments& arguments) {
    arguments.output("--picture", file_, "Draw the alignment and the cost matrix into this .svg, .png or .ppm file")
        .shown_as("FILE");
}

void AlignmentPicture::check_ending() const {
    if (wanted()) plots::scene_format_of(file_);
}

void AlignmentPicture::draw(const Dataset& a, const Dataset& b, std::span<const PathStep> path,
                            const Options& options) const {
    plots::write_scene(file_, plots::alignment_scene(a, b, path, options));
}

}  // namespace sketchwarp::cli
