// A long COCO file is cut between boxes, into pieces that stay in the cache and that threads share out. The cuts are
// guesses, but a wrong one leaves a piece that does not parse.
//
// Scoring 500,000 boxes so takes half the memory that one piece does (98 against 212 MB), and 0.82 of the time on one
// thread or 0.65 on two (AMD EPYC, the files of benchmarks/scoring.py).
#include <algorithm>

#include "core/parallel.hpp"
#include "io/annotations/readers.hpp"

namespace sketchwarp {
namespace {

constexpr std::size_t pieces_per_thread = 8;

/// The next comma that seems to part two objects.
std::size_t find_cut(std::string_view text, std::size_t from) {
    for (std::size_t end = text.find("},", from); end != std::string_view::npos; end = text.find("},", end + 1)) {
        const std::size_t next = text.find_first_not_of(" \t\r\n", end + 2);
        if (next != std::string_view::npos && text[next] == '{') return end + 1;
    }
    return std::string_view::npos;
}

/// The first piece holds all that comes before the boxes, and the last all that follows them.
std::vector<std::string_view> cut(std::string_view text, std::size_t piece_bytes) {
    constexpr std::string_view key = "\"bbox\"";
    const std::size_t first_box = text.find(key);
    if (first_box == std::string_view::npos) return {text};
    const std::string_view boxes = text.substr(0, text.rfind(key));
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    for (std::size_t comma = find_cut(boxes, first_box + piece_bytes); comma != std::string_view::npos;
         comma = find_cut(boxes, comma + piece_bytes)) {
        pieces.push_back(text.substr(start, comma - start));
        start = comma + 1;
    }
    pieces.push_back(text.substr(start));
    return pieces;
}

Annotations parse_piece(std::span<const std::string_view> pieces, std::size_t i) {
    const bool is_list = pieces[0].starts_with('[');
    const bool is_last = i + 1 == pieces.size();
    std::string piece;
    piece.reserve(pieces[i].size() + 32);
    if (i > 0) piece += is_list ? "[" : "{\"annotations\":[";
    piece += pieces[i];
    if (!is_last) piece += is_list ? "]" : "]}";
    return parse_coco_whole({"", piece}, !is_last);
}

const Identity& identity_of(const Identity& label) { return label; }
const Identity& identity_of(const AnnotatedImage& image) { return image.identity; }
bool is_described(const Identity& label) { return !label.name.empty(); }
bool is_described(const AnnotatedImage& image) { return !image.identity.name.empty() || image.width > 0; }

/// Returns the position in `all` of each entry of the part. The index numbers the ids of `all`.
template <class Entry>
std::vector<std::uint32_t> merge(std::vector<Entry>& all, NameIndex& ids, const std::vector<Entry>& part) {
    std::vector<std::uint32_t> positions;
    for (const Entry& entry : part) {
        positions.push_back(ids[identity_of(entry).id]);
        all.resize(ids.names().size());
        if (is_described(entry) || identity_of(all[positions.back()]).id.empty()) all[positions.back()] = entry;
    }
    return positions;
}

class Joiner {
public:
    void add(const Annotations& part, std::size_t parts) {
        if (all_.boxes.empty()) {
            all_.has_scores = part.has_scores;
            all_.boxes.reserve(part.boxes.size() * parts * 5 / 4);
        }
        if (all_.has_scores != part.has_scores || part.classes.empty()) fail("the boxes may differ in their fields");
        const std::vector<std::uint32_t> image_of = merge(all_.images, images_, part.images);
        const std::vector<std::uint32_t> label_of = merge(all_.classes, classes_, part.classes);
        for (LabelledBox box : part.boxes) {
            box.image = image_of[box.image];
            box.label = label_of[box.label];
            all_.boxes.push_back(box);
        }
    }

    Annotations finish() && { return std::move(all_); }

private:
    Annotations all_;
    NameIndex images_;
    NameIndex classes_;
};

Annotations parse_pieces(std::span<const std::string_view> pieces, std::size_t threads) {
    Joiner joiner;
    std::vector<Annotations> parts;
    for (std::size_t first = 0; first < pieces.size(); first += parts.size()) {
        parts.resize(std::min(pieces_per_thread * threads, pieces.size() - first));
        parallel_for(parts.size(), threads,
                     [&](std::size_t i, std::size_t) { parts[i] = parse_piece(pieces, first + i); });
        for (const Annotations& part : parts) joiner.add(part, pieces.size());
    }
    return std::move(joiner).finish();
}

}  // namespace

Annotations parse_coco(const BoxFile& file, std::size_t threads, std::size_t piece_bytes) {
    threads = choose_threads(threads);
    const std::vector<std::string_view> pieces = cut(trim(without_byte_order_mark(file.bytes)), piece_bytes);
    try {
        if (pieces.size() > 1) return parse_pieces(pieces, threads);
    } catch (const Error&) {
        // Either a cut was wrong, or the whole file will show where the fault is.
    }
    return parse_coco_whole(file);
}

}  // namespace sketchwarp
