#include <chrono>

#include "core/parallel.hpp"
#include "python/native/bindings.hpp"
#include "sketchwarp/error.hpp"

namespace sketchwarp::python {
namespace {

/// Makes a Python exception class that stands for a C++ one.
template <class Exception>
nb::object bind_error(nb::module_& module, const std::string& name, nb::handle base, const char* meaning) {
    nb::object type =
        nb::steal(PyErr_NewExceptionWithDoc(("sketchwarp." + name).c_str(), meaning, base.ptr(), nullptr));
    module.attr(name.c_str()) = type;
    const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Exception& error) {
            PyErr_SetObject(static_cast<PyObject*>(python_type), to_text(error.what()).ptr());
        }
    };
    nb::register_exception_translator(translate, type.ptr());
    return type;
}

}  // namespace

nb::str to_text(std::string_view text) {
    PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
    if (decoded == nullptr) throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

nb::list to_texts(std::span<const std::string> texts) {
    nb::list list;
    for (const std::string& text : texts) list.append(to_text(text));
    return list;
}

Progress interruptions() {
    // Taking the GIL from a busy thread costs 5 ms, so short work never asks for it.
    static constexpr std::chrono::milliseconds interval(100);
    using Clock = std::chrono::steady_clock;
    return [next = Clock::time_point()](std::size_t /*done*/, std::size_t /*total*/) mutable {
        const Clock::time_point now = Clock::now();
        if (next == Clock::time_point()) next = now + interval;
        if (now < next) return;
        next = now + interval;
        const nb::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    };
}

NB_MODULE(_native, module) {
    module.attr("version") = SKETCHWARP_VERSION;
    const nb::object error = bind_error<Error>(module, "Error", PyExc_ValueError, "Bad data or a failed run.");
    bind_error<UsageError>(module, "UsageError", error, "A request that makes no sense, such as k = 0.");
    module.def("end_threads", end_threads);
#define ENTRY(name) bind_##name(module);
#include "python_parts.inc"
#undef ENTRY
}

}  // namespace sketchwarp::python
