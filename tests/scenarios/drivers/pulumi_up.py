"""Runs `pulumi up` on the `__main__.py` of the current folder, inline, since conda-forge's Pulumi has no language hosts."""

import importlib
import runpy
import sys

# The SDK is installed only for deployments, and not where this file is type-checked.
automation = importlib.import_module("pulumi.automation")


def program() -> None:
    runpy.run_path("__main__.py")


stack = automation.create_or_select_stack("test", project_name="scenario", program=program)
try:
    stack.up(on_output=print, color="never")
except automation.CommandError as error:
    sys.exit(str(error))
