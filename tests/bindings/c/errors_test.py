"""Bad arguments, and how a failure is told."""

import ctypes
from ctypes import byref, c_int32, c_int64

import cpp_api
import header
from calls import INVALID, Case, call, constant, floats, get, library, numbers, struct


class Errors(Case):
    def test_every_function_survives_nulls(self):
        for name, (result, parameters) in header.FUNCTIONS.items():
            nothing = [None if "*" in spelling else 0 for spelling, _, _ in parameters]
            status = getattr(library, name)(*nothing)
            if name == "transom_set_log_callback":
                self.assertEqual(status, constant("OK"))
            elif result == "transom_status":
                self.assertEqual(status, constant(INVALID), name)
                self.assertRegex(library.transom_last_error().decode(), f"^{name}: .*null")

    def test_every_function_survives_nulls_after_a_good_handle(self):
        array = self.array([2, 2])
        handles = {
            "bridge": self.bridge,
            "array": array,
            "viewer": self.viewer,
            "layer": self.add("image", pixels=array),
            "widget": self.own("widget", "viewer_color", self.viewer, "ink", floats(0, 0, 0)),
            "frame": self.begin(),
        }
        for name, (result, parameters) in header.FUNCTIONS.items():
            takes_pointers = any("*" in spelling for spelling, _, _ in parameters[1:])
            if result != "transom_status" or parameters[0][1] not in handles or not takes_pointers:
                continue
            room = ctypes.c_void_p()
            rest = [
                byref(room) if spelling.endswith("**") else None if "*" in spelling else 1
                for spelling, _, _ in parameters[1:]
            ]
            if name.removeprefix("transom_") not in (
                *("viewer_create", "viewer_capture", "viewer_capture_at", "array_magnitude"),
                *("frame_begin", "frame_publish", "viewer_url", "array_components_along"),
                *("viewer_set_caption", "array_interior", "viewer_arrange_panels"),
            ):
                status = getattr(library, name)(handles[parameters[0][1]], *rest)
                self.assertEqual(status, constant(INVALID), name)

    def test_every_constant_of_a_layer_is_checked(self):
        array = self.array([2, 2])
        for kind in map(cpp_api.snake_case, cpp_api.LAYERS):
            members = header.STRUCTS["transom_" + kind]
            data = {} if kind == "shader" else {members[1][1]: array}
            also_required = {
                "cells": ["indices"],
                "splats": ["quats", "scales", "opacities", "colors"],
                "cameras": ["intrinsics"],
            }
            data |= dict.fromkeys(also_required.get(kind, []), array)
            for spelling, name, _ in members:
                if header.ctype(spelling) is c_int32 and spelling not in (
                    "int32_t",
                    "transom_bool",
                ):
                    for value in (-1, 99):
                        words = f"{name} is {value}"
                        self.refused(INVALID, words, self.add, kind, **data, **{name: value})

    def test_a_failure_gives_a_null_handle_and_says_why(self):
        handle = ctypes.c_void_p(1)
        surface = struct("surface", height=self.array([5], name="flat"))
        self.refused(
            "FAILED", "flat", call, "viewer_add_surface", self.viewer, surface, byref(handle)
        )
        self.assertIsNone(handle.value)

    def test_bad_shapes_types_and_streams(self):
        self.refused("FAILED", "-3", self.array, [-3])
        self.refused(INVALID, "scalar is 13", self.array, [1], scalar=13)
        self.refused(INVALID, "sizeof", self.array, [1], scalar="SCALAR_NONE")
        options = struct("array_options", shape=struct("shape", rank=256))
        options.element.scalar = constant("SCALAR_U8")
        self.refused(INVALID, "rank of 256", get, "array_create", self.bridge, options)
        options = struct("bridge_options", stream=struct("stream", handle=2))
        self.refused(INVALID, "CUDA's or HIP's", get, "bridge_create", options)

    def test_a_type_that_contradicts_itself(self):
        self.refused(INVALID, "size of 4 for 12 bytes", self.array, [1], components=3, size=4)
        self.refused(INVALID, "no scalar", self.array, [1], scalar=0, components=3, size=12)
        small = struct("element", scalar="SCALAR_F32", size=2)
        self.refused(INVALID, "size of 2 for 4", get, "array_member", self.array([1]), 0, small)

    def test_a_strided_copy_from_null(self):
        arguments = self.array([2]), None, numbers(c_int64, 8, 0, 0, 0)
        self.refused(INVALID, "first is null", call, "frame_copy_strided", self.begin(), *arguments)
