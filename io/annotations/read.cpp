#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/parallel.hpp"
#include "io/annotations/readers.hpp"
#include "io/series/file_names.hpp"
#include "metrics/identities.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 7> annotation_format_names{
    "csv", "coco", "voc", "yolo", "yolo-score-first", "text", "text-corners"};

/// simdjson reads no more.
constexpr std::size_t max_annotation_bytes = 4'000'000'000;

/// Null if the system will not map the file.
std::shared_ptr<const void> map_file(const fs::path& path, std::size_t size) {
    note_input(path);
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return nullptr;
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED) return nullptr;
    return {start, [size](void* mapped) { munmap(mapped, size); }};
}

/// A large file is mapped, as copying it would take a third as long as parsing it.
BoxFile load(const fs::path& path) {
    constexpr std::size_t large = 1 << 20;
    std::error_code is_stream;
    const std::size_t size = fs::file_size(path, is_stream);
    if (const auto mapped =
            !is_stream && size >= large && size <= max_annotation_bytes ? map_file(path, size) : nullptr) {
        const std::string_view bytes(static_cast<const char*>(mapped.get()), size);
        if (!bytes.starts_with("\x1f\x8b")) return {path.string(), bytes, mapped};
    }
    auto bytes = std::make_shared<std::string>(read_file(path, max_annotation_bytes));
    bytes->shrink_to_fit();
    return {path.string(), *bytes, bytes};
}

bool holds_class_names(const fs::path& path) {
    return data_extension(path) == ".names" || lower_case(path.filename().string()) == "classes.txt";
}

bool is_readme_or_licence(const fs::path& path) {
    const std::string name = lower_case(path.filename().string());
    return name.starts_with("readme") || name.starts_with("license");
}

std::vector<fs::path> files_of_images(const fs::path& folder, std::optional<BoxFormat> format) {
    std::vector<fs::path> xml;
    std::vector<fs::path> text;
    const auto is_read = [](const fs::path& path) {
        return data_extension(path) == ".xml" || data_extension(path) == ".txt";
    };
    for (const fs::path& path : list_folder(folder, is_read)) {
        if (data_extension(path) == ".xml") xml.push_back(path);
        if (data_extension(path) == ".txt" && !holds_class_names(path) && !is_readme_or_licence(path))
            text.push_back(path);
    }
    if (!format && !xml.empty() && !text.empty())
        fail("{}: holds both .xml and .txt files: give the format", folder.string());
    const bool is_voc = format ? format == BoxFormat::voc : !xml.empty();
    if ((is_voc ? xml : text).empty()) fail("{}: holds no .xml or .txt file of boxes to read", folder.string());
    return is_voc ? xml : text;
}

/// Darknet keeps the names beside the folder of boxes, and labelling tools within it.
fs::path find_class_names(const fs::path& folder) {
    for (const fs::path& place : {folder, folder / ".."}) {
        for (const char* name : {"classes.txt", "obj.names", "classes.names"}) {
            std::error_code absent;
            if (fs::is_regular_file(place / name, absent)) return place / name;
        }
    }
    return {};
}

std::vector<std::string> read_class_names(const fs::path& path) {
    if (path.empty()) return {};
    InputFile file(path);
    LineReader lines(file);
    std::vector<std::string> names;
    while (const auto name = lines.next_filled()) names.emplace_back(*name);
    return names;
}

void read_image_sizes(const fs::path& folder, std::size_t threads, std::vector<AnnotatedImage>& images) {
    std::map<std::string, fs::path> by_stem;
    for (const fs::path& path : list_images(folder)) by_stem.emplace(path.stem().string(), path);
    parallel_for(images.size(), threads, [&](std::size_t i, std::size_t) {
        const auto found = by_stem.find(images[i].identity.name);
        if (found == by_stem.end())
            fail("{}: has no image named {}", folder.string(), excerpt(images[i].identity.name));
        const Image image = read_image(found->second);
        images[i].width = image.width;
        images[i].height = image.height;
    });
}

/// Nothing for lines of text, whose layout shows only once all are read.
std::optional<BoxFormat> tell_format(const std::vector<BoxFile>& files) {
    const std::string extension = data_extension(files[0].name);
    const std::string_view text = trim(without_byte_order_mark(files[0].bytes));
    if (extension == ".xml" || text.starts_with('<')) return BoxFormat::voc;
    if (files.size() > 1) return std::nullopt;
    if (extension == ".csv" || extension == ".tsv") return BoxFormat::csv;
    if (extension == ".json" || text.starts_with('[') || text.starts_with('{')) return BoxFormat::coco;
    return has_box_header(files[0]) ? std::optional(BoxFormat::csv) : std::nullopt;
}

Annotations parse_by_format(const std::vector<BoxFile>& files, const AnnotationOptions& options) {
    const std::optional<BoxFormat> format = options.format ? options.format : tell_format(files);
    if (format == BoxFormat::voc) return parse_voc(files);
    if (format == BoxFormat::csv) return parse_box_table(files[0]);
    if (format == BoxFormat::coco) return parse_coco(files[0], options.threads);
    return parse_box_lines(files, format, read_class_names(options.class_names));
}

void sort_classes(Annotations& annotations) {
    if (annotations.classes.empty()) return;
    const std::vector<std::uint32_t> position = sorted_positions(annotations.classes);
    const std::vector<Identity> unsorted = annotations.classes;
    for (std::size_t i = 0; i < unsorted.size(); ++i) annotations.classes[position[i]] = unsorted[i];
    for (LabelledBox& box : annotations.boxes) box.label = position[box.label];
}

}  // namespace

std::string BoxFile::stem() const {
    const fs::path path(name);
    return (path.extension() == ".gz" ? path.stem() : path).stem().string();
}

std::string BoxFile::place(std::size_t offset) const {
    return fmt::format("{}:{}", name, 1 + std::ranges::count(bytes.substr(0, offset), '\n'));
}

bool parse_flag(std::string_view text) {
    const std::string word = lower_case(canonical_label(text));
    if (word == "1" || word == "true" || word == "yes") return true;
    if (word.empty() || word == "0" || word == "false" || word == "no") return false;
    fail("{} is neither 0 nor 1", excerpt(text));
}

std::vector<Identity> identities(const NameIndex& index, std::string Identity::*field) {
    std::vector<Identity> list(index.names().size());
    for (std::size_t i = 0; i < list.size(); ++i) list[i].*field = index.names()[i];
    return list;
}

BoxFormat parse_box_format(std::string_view name) {
    return static_cast<BoxFormat>(find_name("format", name, annotation_format_names));
}

Annotations parse_annotations(const std::vector<BoxFile>& files, const AnnotationOptions& options) {
    Annotations annotations = parse_by_format(files, options);
    sort_classes(annotations);
    return annotations;
}

Annotations read_annotations(const fs::path& path, const AnnotationOptions& options) {
    std::error_code unreadable;  // Reading it names the cause.
    const bool is_folder = fs::is_directory(path, unreadable);
    if (is_folder && (options.format == BoxFormat::csv || options.format == BoxFormat::coco)) {
        fail("{}: is a folder, but this format is one file", path.string());
    }
    std::vector<BoxFile> files;
    for (const fs::path& file : is_folder ? files_of_images(path, options.format) : std::vector{path}) {
        files.push_back(load(file));
    }
    if (!is_folder && trim(files[0].bytes).empty()) fail("{}: is empty", path.string());
    AnnotationOptions settled = options;
    if (options.class_names.empty() && is_folder) settled.class_names = find_class_names(path);
    Annotations annotations = parse_annotations(files, settled);
    if (annotations.in_shares && !options.images.empty())
        read_image_sizes(options.images, options.threads, annotations.images);
    return annotations;
}

}  // namespace sketchwarp
