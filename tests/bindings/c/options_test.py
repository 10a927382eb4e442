"""C has every option and enumerator that C++ has, and passes each one on.

These tests read the C headers and the binding's source. Each deliberate difference is listed here.
"""

import re
import unittest

import cpp_api
import header

SOURCE = cpp_api.source("bindings/c", "*pp")

#: C++ structs whose members are members of the C struct that would hold them.
FLATTENED = {"Range", "BindingOptions", "Instances"}
NOT_IN_C = {
    "BuildOptions": "compiling a shader ahead of time is for C++ and the command",
    "ShaderBlockKind": "so is reflecting one",
    "ShaderSourceKind": "C tells them by the member of transom_source that is set",
    "LayoutKind": "C tells them by transom_layout's rows, columns, shape and members",
}
#: The C members for a C++ member of this type, which C has no one type for.
SPLIT = {
    "Paint": ["color", "colors"],
    "Colors": [
        "colormap",
        *(f"colormap_{part}" for part in ("table", "count", "kind", "reversed")),
    ],
    "Length": ["radius", "radii"],
    "Contours": ["contour_levels", "contour_count"],
    "Transform": ["transform", "transform_matrix"],
    "std::optional<Box>": ["box", "box64"],
}
#: The C members for a C++ member, where they are not its own name with "_" for ".".
RENAMED = {
    # Zero must be the default.
    "Mesh.smooth": ["flat"],
    "ViewerOptions.antialias": ["no_antialias"],
    "ViewerOptions.ui": ["no_ui"],
    "Binding.options.check_layout": ["no_layout_check"],
    # A list is a pointer and a count.
    "Volume.opacity": ["opacities", "opacity_count"],
    "Shader.arrays": ["bindings", "binding_count"],
    "Shader.parameters": ["parameters", "parameter_count"],
    "Shader.scratch": ["scratch", "scratch_count"],
    "Coloring.parameters": ["parameters", "parameter_count"],
    "GlslOptions.include_folders": ["include_folders", "include_folder_count"],
    "GlslOptions.definitions": ["definitions", "definition_count"],
    "PanelOptions.titles": ["titles", "title_count"],
    "Parameter.value": ["numbers", "number_count"],
    # A callback is a function and its context.
    "BridgeOptions.while_waiting": ["while_waiting", "context"],
    # A Place and a binding's options lie in the struct itself. Scratch is never a vertex input.
    "Binding.place": ["name", "set", "binding", "location"],
    "Scratch.place": ["name", "set", "binding"],
    "Binding.options.per_instance": ["per_instance"],
    "Binding.options.filter": ["filter"],
    "Binding.options.wrap": ["wrap"],
    # As Python names them.
    "Mesh.instances.poses": ["instances"],
    "Mesh.instances.quaternions": ["quaternions"],
    "Mesh.instances.order": ["quaternion_order"],
    # In C, `color` is always one colour.
    "Volume.color": ["colors"],
    # One handle type serves arrays and views.
    "Binding.view": ["array"],
    # A float member, and a double one.
    "CameraOptions.position": ["position", "position64"],
    "CameraOptions.target": ["target", "target64"],
    "CameraOptions.span": ["span", "span64"],
}
#: In C++ the stream is an argument beside the options.
ONLY_IN_C = {"BridgeOptions": {"stream"}, "FrameOptions": {"stream"}}
#: The constant for an unset std::optional. It comes first, so that zero is the default.
UNSET = {"Transport": "AUTOMATIC", "CameraMode": "UNCHANGED"}

STRUCTS = [name for name in cpp_api.OPTION_STRUCTS if name not in {*FLATTENED, *NOT_IN_C}]
ENUMS = {name: names for name, names in cpp_api.ENUMS.items() if name not in NOT_IN_C}


def c_name(name):
    return "transom_" + cpp_api.snake_case(name)


def c_members(struct):
    """The C members that each of a C++ struct's options should have."""
    types = cpp_api.STRUCTS[struct]
    return {
        option: RENAMED.get(f"{struct}.{option}")
        or SPLIT.get(types.get(option), [option.replace(".", "_")])
        for option in cpp_api.options(struct, FLATTENED)
    }


def conversion(struct):
    """The body of the function that converts a C struct, with its parameter called `given`."""
    pattern = rf"(?ms)^{struct} \w+\(const {c_name(struct)}& (\w+)\) \{{(.*?)^\}}"
    ((parameter, body),) = re.findall(pattern, SOURCE)
    for shared in re.findall(r"layer_with_\w+_options", body):
        body += re.search(rf"(?ms)^Options {shared}\(.*?^\}}", SOURCE)[0]
    return re.sub(rf"\b{parameter}\.", "given.", body)


class Options(unittest.TestCase):
    def test_each_struct_has_the_members_of_cpps(self):
        for struct in STRUCTS:
            with self.subTest(struct):
                declared = {member for _, member, _ in header.STRUCTS[c_name(struct)]}
                expected = ONLY_IN_C.get(struct, set()).union(*c_members(struct).values())
                self.assertEqual(declared - {"struct_size"}, expected)

    def test_each_member_is_read_and_each_option_is_set(self):
        for struct in STRUCTS:
            body = conversion(struct)
            read = set(re.findall(r"\bgiven\.(\w+)", body))
            assigned = set(re.findall(r"\.(\w+)(?:\[\w+\])? =\s", body))
            assigned |= set(re.findall(r"copy\(given\.\w+, \w+\.(\w+)\)", body))
            for option, members in c_members(struct).items():
                with self.subTest(f"{struct}.{option}"):
                    self.assertEqual(set(members) - read, set(), "never read")
                    self.assertEqual(set(option.split(".")) - assigned, set(), "never set")

    def test_each_kind_of_layer_has_its_functions(self):
        kinds = set(map(cpp_api.snake_case, cpp_api.LAYERS))
        self.assertEqual(set(re.findall(r"(?m)^TRANSOM_LAYER_KIND\((\w+)\)", SOURCE)), kinds)
        for kind in kinds:
            self.assertIn(f"transom_viewer_add_{kind}", header.FUNCTIONS)
            self.assertIn(f"transom_layer_set_{kind}", header.FUNCTIONS)

    def test_each_enumerator_has_a_constant_that_converts_to_it(self):
        for enum, names in ENUMS.items():
            with self.subTest(enum):
                prefix = "TRANSOM_LOG_" if enum == "LogLevel" else c_name(enum).upper() + "_"
                constants = {
                    name.removeprefix(prefix): value
                    for name, value in header.CONSTANTS.items()
                    if name.startswith(prefix) and (enum != "Colormap" or "_KIND_" not in name)
                }
                unset = [UNSET[enum]] if enum in UNSET else []
                self.assertEqual(set(constants), {*unset, *map(str.upper, names)})
                # A log level is cast. The others index a table of the C++ values.
                table = names
                if enum != "LogLevel":
                    pattern = rf"constexpr std::array[^=;]*=\s*\{{([^}}]*\b{enum}::[^}}]*)\}}"
                    (items,) = re.findall(pattern, SOURCE)
                    table = re.findall(r"::(\w+)", items)
                converted = [unset[0] if name == "nullopt" else name.upper() for name in table]
                expected = {name: n for n, name in enumerate(converted)}
                for alias, name in cpp_api.ALIASES.get(enum, {}).items():
                    expected[alias.upper()] = expected[name.upper()]
                self.assertEqual(constants, expected)

    def test_the_small_structs_are_as_the_bindings_convert_them(self):
        for struct, members in cpp_api.VALUES.items():
            self.assertEqual(list(cpp_api.STRUCTS[struct]), members, struct)

    def test_every_listed_difference_is_still_one(self):
        options = {f"{struct}.{option}" for struct in STRUCTS for option in c_members(struct)}
        self.assertEqual(set(RENAMED) - options, set())
        self.assertEqual(set(NOT_IN_C) - {*cpp_api.OPTION_STRUCTS, *cpp_api.ENUMS}, set())
