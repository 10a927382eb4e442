"""Threads, callbacks, and what outlives what. CC is a C compiler."""

import ctypes
import os
import subprocess
import tempfile
import threading
import unittest
from ctypes import c_int32
from pathlib import Path

import header
from calls import INVALID, Case, call, constant, get, library, struct


class Lifetimes(Case):
    def test_each_thread_has_its_own_message(self):
        self.refused(INVALID, "viewer", call, "viewer_step", None)
        seen = []

        def other():
            seen.append(library.transom_last_error())
            library.transom_bridge_close(None)

        thread = threading.Thread(target=other)
        thread.start()
        thread.join()
        call("viewer_poll", self.viewer)
        self.assertEqual(seen, [b""])
        self.assertIn(b"transom_viewer_step", library.transom_last_error())

    def test_a_callback_ends_a_wait(self):
        callback = ctypes.CFUNCTYPE(c_int32, ctypes.c_void_p)(lambda context: context == 7)
        address = ctypes.cast(callback, ctypes.c_void_p)
        options = struct("bridge_options", while_waiting=address, context=7)
        self.bridge = self.own("bridge", "bridge_create", options)
        viewer = self.open_viewer(self.bridge)
        call("viewer_pause", viewer, 1)
        self.assertTrue(get("viewer_is_paused", viewer))
        self.refused("INTERRUPTED", "while_waiting", self.begin)
        call("frame_publish", self.begin(struct("frame_options", continues_step=1)), None)
        call("viewer_step", viewer)
        call("frame_publish", self.begin(), None)

    def test_handles_outlive_what_made_them(self):
        bridge = get("bridge_create", None)
        viewer = get("viewer_create", bridge, struct("viewer_options", headless="CHOICE_YES"))
        slider = self.own("widget", "viewer_slider", viewer, "speed", 2, 0, 4)
        frame = self.own("frame", "frame_begin", bridge, None)
        call("bridge_destroy", bridge)
        call("viewer_destroy", viewer)
        self.assertEqual(get("frame_publish", frame), 1)
        self.assertEqual(get("widget_get", slider), 2)

    def test_a_layer_and_a_recording_outlive_their_viewer(self):
        viewer = get("viewer_create", self.bridge, struct("viewer_options", headless="CHOICE_YES"))
        image = struct("image", pixels=self.array([1, 1]))
        layer = self.own("layer", "viewer_add_image", viewer, image)
        with tempfile.TemporaryDirectory() as folder:
            recording = self.own("recording", "viewer_record", viewer, f"{folder}/%d.png", None)
            call("viewer_destroy", viewer)
            call("layer_set_image", layer, image)
            self.assertFalse(get("layer_is_shown", layer))
            self.assertEqual(get("layer_get_parameter", layer, "gain", None, 0), 0)
            self.refused("FAILED", "destroyed", call, "recording_add_frame", recording)
            call("recording_finish", recording)

    def test_a_callback_cannot_close_the_bridge_that_waits_for_it(self):
        seen = []

        @ctypes.CFUNCTYPE(c_int32, ctypes.c_void_p)
        def close(_):
            seen.append((library.transom_bridge_close(self.bridge), library.transom_last_error()))
            return 1

        options = struct("bridge_options", while_waiting=ctypes.cast(close, ctypes.c_void_p))
        self.bridge = self.own("bridge", "bridge_create", options)
        call("viewer_pause", self.open_viewer(self.bridge), 1)
        self.refused("INTERRUPTED", "while_waiting", self.begin)
        self.assertEqual(seen[0][0], constant("FAILED"))
        self.assertIn(b"close the bridge afterwards", seen[0][1])
        call("bridge_close", self.bridge)


class Programs(unittest.TestCase):
    """For what an interpreter is too slow or ends too early to see."""

    def output_of(self, code):
        path = Path(os.environ["TRANSOM_LIBRARY"]).resolve()
        flags = [f"-I{header.INCLUDE}", path, f"-Wl,-rpath,{path.parent}", "-pthread"]
        headers = ["transom/transom.h", "pthread.h", "stdatomic.h", "stdio.h", "stdlib.h"]
        with tempfile.TemporaryDirectory() as folder:
            source, program = Path(folder, "main.c"), Path(folder, "main")
            source.write_text("".join(f"#include <{name}>\n" for name in headers) + code)
            subprocess.run([os.environ.get("CC", "cc"), source, *flags, "-o", program], check=True)
            return subprocess.check_output(program, text=True, errors="replace", timeout=120)

    def test_messages_work_while_a_thread_or_the_process_ends(self):
        output = self.output_of("""
            static void fail(void* unused) {
                transom_viewer_step(NULL);
                puts(transom_last_error());
            }
            static void* thread(void* key) {
                transom_bridge_close(NULL);
                pthread_key_create(key, fail);
                pthread_setspecific(*(pthread_key_t*)key, key);
                return NULL;
            }
            static void at_exit(void) {
                puts(transom_last_error());
                fail(NULL);
            }
            int main(void) {
                pthread_t other;
                pthread_key_t key;
                pthread_create(&other, NULL, thread, &key);
                pthread_join(other, NULL);
                atexit(at_exit);
                transom_bridge_close(NULL);
            }
        """)
        self.assertEqual(
            [line.partition(":")[0] for line in output.splitlines()],
            ["transom_viewer_step", "transom_bridge_close", "transom_viewer_step"],
        )

    def test_a_count_fits_its_shape_while_another_thread_resizes(self):
        output = self.output_of("""
            static transom_bridge* bridge;
            static transom_array* array;
            static atomic_int done;
            static void* resize(void* unused) {
                for (unsigned step = 0; !done; ++step) {
                    transom_frame* frame;
                    transom_frame_begin(bridge, NULL, &frame);
                    transom_frame_resize(frame, array, &(transom_shape){1, {step % 2 ? 1 : 9}});
                    transom_frame_publish(frame, NULL);
                    transom_frame_destroy(frame);
                }
                return NULL;
            }
            int main(void) {
                transom_array_options options = {sizeof options, "", {1, {9}}, {TRANSOM_SCALAR_U8}};
                if (transom_bridge_create(NULL, &bridge) ||
                    transom_array_create(bridge, &options, &array)) {
                    return 1;
                }
                pthread_t other;
                pthread_create(&other, NULL, resize, NULL);
                int too_many = 0;
                for (int read = 0; read < 3000000; ++read) {
                    transom_array_info info = {sizeof info};
                    transom_array_get_info(array, &info);
                    too_many += info.count > info.shape.extents[0];
                }
                done = 1;
                pthread_join(other, NULL);
                transom_array_destroy(array);
                transom_bridge_destroy(bridge);
                printf("%d", too_many);
            }
        """)
        self.assertEqual(output, "0")
