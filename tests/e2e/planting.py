"""Builds lockfire with a fault planted in one file.

The make target says how: COMPILE compiles a file, and LINK OBJECT... LINK_REST links the program
with those objects in place of its own."""

import os
import shlex
import subprocess

from harness import ROOT, read, write


def _words(variable):
    return shlex.split(os.environ[variable])


def changed_copy(name, path, old, new):
    """A copy of a source file, with the first `old` replaced."""
    text = read(ROOT / path).decode()
    assert old in text, f"{path} no longer has '{old}': plant another change"
    return os.path.abspath(write(f"{name}.c", text.replace(old, new, 1).encode()))


def compile_object(source, name, flags):
    target = os.path.abspath(name.replace("/", "-") + ".o")
    subprocess.run([*_words("COMPILE"), *flags, "-c", source, "-o", target], cwd=ROOT, check=True)
    return target


def link_program(name, objects):
    program = os.path.abspath(f"lockfire-{name}")
    link = [*_words("LINK"), *objects, *_words("LINK_REST"), "-o", program]
    subprocess.run(link, cwd=ROOT, check=True)
    return program
