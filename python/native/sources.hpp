// What parts/reading.cpp shares with the other parts that read files and data frames.
#pragma once

#include "io/series/source.hpp"
#include "python/native/bindings.hpp"

namespace sketchwarp::python {

/// A path, or a list of frames, whose arrays the caller keeps alive.
DataSource source_of(nb::handle source);

/// What `Dataset._from_input` takes.
nb::tuple parts_of(Input input);

ReadOptions noting_into(Texts& notes, ReadOptions options);

/// An input of which only the channels are known.
Input input_of(std::string name, Dataset data, const Texts& channels);

}  // namespace sketchwarp::python
