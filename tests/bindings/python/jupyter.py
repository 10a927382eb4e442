"""A real JupyterLab on loopback, and a notebook in it under Chromium."""

import json
import os
import secrets
import subprocess
import sys

from serving import eventually


class Lab:
    def __init__(self, folder):
        self.folder, self.token = folder, secrets.token_hex()
        places = {
            f"JUPYTER_{name}_DIR": str(folder / name) for name in ("CONFIG", "DATA", "RUNTIME")
        }
        settings = folder / "settings" / "@jupyterlab" / "apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text(
            '{"fetchNews": "false", "checkForUpdates": false}'
        )
        self.process = subprocess.Popen(
            [
                *(sys.executable, "-m", "jupyterlab", "--allow-root", "--no-browser"),
                *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder}"),
                *("--ServerApp.base_url=/user/me/", f"--IdentityProvider.token={self.token}"),
                # The tests' host name stands for a hub's.
                "--ServerApp.allow_remote_access=True",
                *("--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"),
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                # It would run Node.js, where there is one.
                '--LabApp.tornado_settings={"page_config_data": {"buildCheck": False}}',
                f"--LabApp.user_settings_dir={folder / 'settings'}",
                f"--LabApp.workspaces_dir={folder / 'workspaces'}",
                "--ServerApp.log_level=ERROR",
            ],
            env=os.environ | places | {"IPYTHONDIR": str(folder / "ipython")},
        )

    def port(self):
        def files():
            assert self.process.poll() is None
            return [
                each for each in self.folder.glob("RUNTIME/jpserver-*.json") if each.stat().st_size
            ]

        eventually(files)
        return json.loads(files()[0].read_text())["port"]

    def stop(self):
        self.process.terminate()
        self.process.wait(60)


class Notebook:
    def __init__(self, lab, visit, name, sources):
        self.path = lab.folder / f"{name}.ipynb"
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [blank | {"id": f"cell{n}", "source": each} for n, each in enumerate(sources)]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python"}}
        self.path.write_text(
            json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})
        )
        address = f"http://127.0.0.1:{lab.port()}/user/me/doc/workspaces/{name}/tree/{name}.ipynb"
        self.tab = visit(f"{address}?token={lab.token}", 1500, 3000)
        self.page = self.tab.page
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'",
            timeout=120_000,
        )

    def run(self, number):
        """Does not wait for it."""
        self.page.evaluate(
            """(number) => {
                jupyterapp.shell.currentWidget.content.activeCellIndex = number;
                jupyterapp.commands.execute("notebook:run-cell");
            }""",
            number,
        )

    def output(self, number):
        return self.page.locator(".jp-CodeCell").nth(number).locator(".jp-OutputArea")

    def until_printed(self, number, text):
        def has_printed():
            printed = self.output(number).inner_text()
            assert "Traceback" not in printed, printed
            return text in printed

        self.tab.until(has_printed)

    def saved_outputs(self, number):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        return json.loads(self.path.read_text())["cells"][number]["outputs"]
