#!/usr/bin/env python3
"""Runs check.py on a small project, with one kind of violation in each test."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TABLE = """\
| directory | responsibility | uses |
| --- | --- | --- |
| `include/tidehaul` | public headers | nothing |
| `lib/low` | the bottom layer | nothing |
| `lib/high` | the top layer | `lib/low` |
| `lib/high/nested` | a module inside another | nothing |
| `examples` | programs | public headers |
| `tests` | tests | anything |
"""

VALID_PROJECT = {
    "docs/architecture.md": f"# Architecture\n\n{TABLE}\nMore text.\n",
    "include/tidehaul/api.h": "void run_high(void);",
    "lib/low/low.h": "#include <stdio.h>\n#include <tidehaul/api.h>",
    "lib/low/low.c": "void run_low(void) {}",
    "lib/high/high.h": '#include "lib/low/low.h"',
    "lib/high/high.c": "void run_low(void); void run_high(void) { run_low(); }",
    "lib/high/nested/nested.h": "",
    "examples/main.c": "#include <tidehaul/api.h>\nint main(void) { run_high(); }",
    "tests/test.c": '#include "lib/high/high.h"\nint main(void) { run_high(); }',
}


def define_caller(name: str, callee: str) -> str:
    return f"void {callee}(void); void {name}(void) {{ {callee}(); }}"


def run_check(changed_files: dict[str, str], *, compiles: bool = True) -> tuple[int, list[str]]:
    """Returns the exit code and the messages for VALID_PROJECT with `changed_files` applied."""
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        files = VALID_PROJECT | changed_files
        for name, contents in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(contents + "\n", encoding="utf-8")
        (root / "build").mkdir()
        commands = [
            {"directory": directory, "file": name, "output": f"build/{index}.o"}
            for index, name in enumerate(files)
            if name.endswith(".c")
        ]
        (root / "build/compile_commands.json").write_text(json.dumps(commands), encoding="utf-8")
        for command in commands if compiles else []:
            compiler = [os.environ.get("CC", "cc"), "-I.", "-Iinclude", "-c"]
            subprocess.run([*compiler, command["file"], "-o", command["output"]], cwd=root, check=True)
        script = Path(__file__).with_name("check.py")
        result = subprocess.run(
            [sys.executable, script, root, root / "build"], capture_output=True, text=True, check=False
        )
        return result.returncode, result.stderr.splitlines()


class CheckTest(unittest.TestCase):
    def assert_reports(self, changed_files: dict[str, str], *expected: str) -> None:
        self.assertEqual(run_check(changed_files), (1, list(expected)))

    def test_a_valid_project_passes(self) -> None:
        self.assertEqual(run_check({}), (0, []))

    def test_a_forbidden_include_is_reported_however_it_is_spelled(self) -> None:
        for operand in '"lib/high/high.h"', "<lib/high/high.h>", '"../high/high.h"':
            with self.subTest(operand):
                self.assert_reports(
                    {"lib/low/extra.h": f"\n # include {operand}"},
                    "lib/low/extra.h:2: includes lib/high/high.h, but lib/low may not use lib/high",
                )

    def test_a_nested_module_does_not_inherit_the_uses_of_its_parent(self) -> None:
        self.assert_reports(
            {"lib/high/nested/nested.h": '#include "lib/low/low.h"'},
            "lib/high/nested/nested.h:1: includes lib/low/low.h, "
            "but lib/high/nested may not use lib/low",
        )

    def test_an_internal_header_in_an_example_is_reported(self) -> None:
        self.assert_reports(
            {"examples/extra.h": '#include "lib/low/low.h"'},
            "examples/extra.h:1: includes lib/low/low.h, but examples may not use lib/low",
        )

    def test_a_forbidden_call_is_reported_without_an_include(self) -> None:
        self.assert_reports(
            {"lib/low/extra.c": define_caller("run_extra", "run_high")},
            "lib/low/extra.c: calls run_high in lib/high/high.c, but lib/low may not use lib/high",
        )

    def test_each_call_cycle_within_a_module_is_reported_once(self) -> None:
        callees = {"a": "b", "b": "c", "c": "a", "x": "y", "y": "x", "outside": "a"}
        self.assert_reports(
            {f"lib/low/{name}.c": define_caller(name, callee) for name, callee in callees.items()},
            "lib/low/a.c: call cycle: lib/low/a.c -> lib/low/b.c (b) -> lib/low/c.c (c) "
            "-> lib/low/a.c (a)",
            "lib/low/x.c: call cycle: lib/low/x.c -> lib/low/y.c (y) -> lib/low/x.c (x)",
        )

    def test_a_source_in_no_module_is_reported(self) -> None:
        for name in "lib/new/new.h", "new/new.c":
            with self.subTest(name):
                self.assert_reports(
                    {name: ""}, f"{name}: no row of docs/architecture.md contains this file"
                )

    def test_a_missing_object_file_is_reported(self) -> None:
        exit_code, messages = run_check({}, compiles=False)
        self.assertEqual(exit_code, 1)
        self.assertIn("lib/low/low.c: cannot read its object file", messages[0])

    def test_a_bad_table_is_reported(self) -> None:
        for old, new, expected in [
            ("| uses |", "| needs |", "no table has the header"),
            ("| `lib/low` | the", "| lib/low | the", "expected | `directory` |"),
            ("layer | `lib/low` |", "layer | those above |", "but are: those above"),
            ("layer | `lib/low` |", "layer | `lib/other` |", "lib/other, which has no row"),
            ("| `tests` |", "| `examples` |", "examples has two rows"),
            ("| `tests` |", "| `absent` |", "absent does not exist"),
            ("bottom layer | nothing", "bottom layer | `lib/high`", "the uses form a cycle"),
        ]:
            with self.subTest(expected):
                table = TABLE.replace(old, new)
                exit_code, messages = run_check({"docs/architecture.md": table}, compiles=False)
                self.assertEqual(exit_code, 1)
                self.assertIn(expected, messages[0])


if __name__ == "__main__":
    unittest.main()
