// What the parts of sketchwarp._native share. That module is private: the Python files beside it check and convert
// every argument, and are the interface.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

#include "sketchwarp/progress.hpp"

namespace sketchwarp::python {

namespace nb = nanobind;

// The file parts/<name>.cpp defines bind_<name>.
#define ENTRY(name) void bind_##name(nb::module_& module);
#include "python_parts.inc"
#undef ENTRY

using Texts = std::vector<std::string>;

/// An array from Python.
template <class T, std::size_t axes = 1>
using In = nb::ndarray<const T, nb::ndim<axes>, nb::c_contig, nb::device::cpu>;

template <class Array>
auto span_of(const Array& array) {
    return std::span(array.data(), array.size());
}

template <class T>
std::vector<T> vector_of(const In<T>& array) {
    return {array.data(), array.data() + array.size()};
}

/// Hands the values to a flat NumPy array, without a copy.
template <class T>
nb::object to_numpy(std::vector<T> values) {
    auto kept = std::make_unique<std::vector<T>>(std::move(values));
    const nb::capsule owner(kept.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
    std::vector<T>& owned = *kept.release();
    return nb::cast(nb::ndarray<nb::numpy, T>(owned.data(), {owned.size()}, owner));
}

/// A NumPy array of one field of each record.
template <class T, class Records, class Field>
nb::object column(const Records& records, Field field) {
    std::vector<T> values(records.size());
    std::ranges::transform(records, values.begin(), field);
    return to_numpy(std::move(values));
}

/// Text from a user's file, in which bytes that are not UTF-8 become escapes.
nb::str to_text(std::string_view text);
nb::list to_texts(std::span<const std::string> texts);

/// Runs Python's signal handlers now and then, so that Ctrl-C ends the work with KeyboardInterrupt.
Progress interruptions();

template <class Work>
auto without_gil(const Work& work) {
    const nb::gil_scoped_release released;
    return work();
}

}  // namespace sketchwarp::python
