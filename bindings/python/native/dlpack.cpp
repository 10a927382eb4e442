// Reading other frameworks' DLPack capsules, and making our own.
#include "native.hpp"

#include <nanobind/ndarray.h>

namespace transom::python {
namespace {

using ForeignArray = nb::ndarray<nb::ro>;
using Extents = std::vector<std::int64_t>;
using KeepAlive = std::shared_ptr<const void>;

/// Owns a capsule's tensor.
struct Imported {
    ForeignArray array;
};

auto describe(const Imported& imported) {
    const ForeignArray& array = imported.array;
    const nb::dlpack::dtype type = array.dtype();
    return std::tuple(reinterpret_cast<std::uintptr_t>(array.data()),
                      std::pair(array.device_type(), array.device_id()),
                      std::tuple(type.code, type.bits, type.lanes),
                      Extents(array.shape_ptr(), array.shape_ptr() + array.ndim()),
                      Extents(array.stride_ptr(), array.stride_ptr() + array.ndim()));
}

// DLPack's DLManagedTensor and DLManagedTensorVersioned. nanobind's own exports take the GIL when
// they are released. These hold no Python object, so any thread may release them at any time.
struct Unversioned {
    static constexpr const char* name = "dltensor";
    nb::dlpack::dltensor tensor;
    void* context;
    void (*deleter)(Unversioned*);
};
struct Versioned {
    static constexpr const char* name = "dltensor_versioned";
    std::uint32_t major = 1;
    std::uint32_t minor = 0;
    void* context;
    void (*deleter)(Versioned*);
    std::uint64_t flags;
    nb::dlpack::dltensor tensor;
};

template <class Managed>
nb::object capsule_of(Managed managed, const KeepAlive& memory, const Extents& shape) {
    struct Export {
        Managed managed;
        Handle<KeepAlive> memory;
        Extents shape;
        Extents strides;
    };
    auto exported =
        std::make_unique<Export>(Export{managed, Handle(memory), shape, Extents(shape.size(), 1)});
    for (std::size_t axis = shape.size(); axis-- > 1;) {
        exported->strides[axis - 1] = exported->strides[axis] * shape[axis];
    }
    exported->managed.tensor.shape = exported->shape.data();
    exported->managed.tensor.strides = exported->strides.data();
    exported->managed.context = exported.get();
    exported->managed.deleter = [](Managed* self) {
        const std::unique_ptr<Export> ended(static_cast<Export*>(self->context));
        ended->memory.reset();
    };
    PyObject* capsule = PyCapsule_New(&exported->managed, Managed::name, [](PyObject* self) {
        // A consumer renames the capsule, and calls the deleter itself.
        if (PyCapsule_IsValid(self, Managed::name) != 0) {
            auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(self, Managed::name));
            unused->deleter(unused);
        }
    });
    if (capsule == nullptr) {
        throw nb::python_error();
    }
    std::ignore = exported.release();
    return nb::steal(capsule);
}

nb::object export_memory(Handle<KeepAlive>& memory, std::pair<int, int> device,
                         std::pair<std::uint8_t, std::uint8_t> type, const Extents& shape,
                         bool versioned, bool read_only) {
    nb::dlpack::dltensor tensor;
    tensor.data = const_cast<void*>(memory->get());
    tensor.device = {device.first, device.second};
    tensor.ndim = static_cast<std::int32_t>(shape.size());
    tensor.dtype = {type.first, type.second, 1};
    return versioned ? capsule_of(Versioned{.flags = read_only ? 1U : 0U, .tensor = tensor},
                                  *memory, shape)
                     : capsule_of(Unversioned{.tensor = tensor}, *memory, shape);
}

} // namespace

void bind_dlpack(nb::module_& module) {
    nb::class_<Imported>(module, "Imported").def("describe", describe);
    module.def("import_capsule", [](nb::handle capsule) {
        Imported imported;
        if (!nb::try_cast(capsule, imported.array, false)) {
            throw nb::type_error("this is no DLPack capsule, or one that has been used, or of a "
                                 "version after 1; pass the array itself");
        }
        return imported;
    });
    module.def("export_memory", export_memory);
}

} // namespace transom::python
