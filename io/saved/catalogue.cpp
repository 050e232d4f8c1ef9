#include "io/saved/catalogue.hpp"

#include <zlib.h>

#include "io/saved/bytes.hpp"

namespace sketchwarp::saved {
namespace {

// The functions `transfer_` list the fields of a record once, for both directions. A text or a list starts with its
// length.

struct Encoder {
    std::string bytes;

    void number(std::uint64_t value) { put(bytes, value); }
    void text(const std::string& value) {
        number(value.size());
        bytes += value;
    }
    void list(auto& values, const auto& transfer_one) {
        number(values.size());
        for (auto& value : values) transfer_one(value);
    }
};

struct Decoder {
    Cursor cursor;

    void number(std::uint64_t& value) { value = cursor.number(); }
    void text(std::string& value) { value = cursor.take(cursor.number()); }
    /// Memory follows the entries that are there, not those that are claimed.
    void list(auto& values, const auto& transfer_one) {
        for (std::uint64_t left = cursor.number(); left > 0; --left) transfer_one(values.emplace_back());
    }
};

void transfer_extent(auto& coder, auto& extent) {
    coder.number(extent.offset);
    coder.number(extent.size);
    coder.number(extent.checksum);
}

void transfer_change(auto& coder, auto& change) {
    const auto texts = [&](auto& values) { coder.list(values, [&](auto& value) { coder.text(value); }); };
    transfer_extent(coder, change.previous);
    if (auto& description = change.description; change.previous.size == 0) {
        coder.number(description.identity);
        coder.number(description.dimensions);
        coder.number(description.are_sketches);
        texts(description.channels);
        texts(description.chosen_channels);
        texts(description.columns);
        texts(description.settings);
        coder.number(description.feature_dimensions);
    }
    coder.number(change.next_number);
    coder.list(change.segments, [&](auto& segment) {
        transfer_extent(coder, segment.extent);
        coder.number(segment.first_number);
        coder.number(segment.count);
        coder.number(segment.facts);
    });
    coder.list(change.removed, [&](auto& number) { coder.number(number); });
    texts(change.labels);
    coder.list(change.tallies, [&](auto& tally) {
        coder.number(tally.label);
        coder.number(tally.growth);
    });
}

}  // namespace

std::uint64_t checksum_of(std::string_view bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string empty_header() {
    std::string header(index_magic);
    put<std::uint32_t>(header, format_version);
    header.resize(header_bytes);
    return header;
}

std::string encode_commit(const Extent& change) {
    Encoder encoder;
    transfer_extent(encoder, change);
    encoder.number(checksum_of(encoder.bytes));
    return encoder.bytes;
}

std::string encode_change(const Change& change) {
    Encoder encoder;
    transfer_change(encoder, change);
    return encoder.bytes;
}

Extent decode_header(std::string_view header, std::string_view file) {
    if (!header.starts_with(index_magic)) fail("{}: is not a saved index; `sketchwarp index` makes one", file);
    const std::uint32_t version = header.size() < 8 ? format_version : load<std::uint32_t>(header, 1);
    if (version != format_version)
        fail("{}: is an index of format {}, but this release reads format {}", file, version, format_version);
    if (header.size() < header_bytes) fail("{}: the index is truncated, within its header", file);
    for (const std::size_t offset : commit_offsets) {
        const std::string_view record = header.substr(offset, commit_bytes);
        Decoder decoder{{record, file, "its header"}};
        Extent change;
        transfer_extent(decoder, change);
        if (encode_commit(change) == record) return change;
    }
    fail_as_damaged(file, "its header");
}

Change decode_change(std::string_view bytes, std::string_view file) {
    Decoder decoder{{bytes, file, "its catalogue"}};
    Change change;
    transfer_change(decoder, change);
    return change;
}

}  // namespace sketchwarp::saved
