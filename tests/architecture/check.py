#!/usr/bin/env python3
"""Checks the sources against the module table in docs/architecture.md.

Reports each #include and each undefined symbol that crosses to a module which the table's "uses"
column does not allow, and each cycle of calls among the source files of the libraries.
"""

import argparse
import graphlib
import json
import re
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TABLE_PATH = Path("docs/architecture.md")
TABLE_HEADER = "| directory | responsibility | uses |"
PUBLIC_HEADERS = Path("include/tidehaul")
INCLUDE_DIRECTORIES = (Path(), Path("include"), Path("shaders"))
SOURCE_SUFFIXES = {".c", ".cpp", ".h", ".glsl", ".comp", ".vert", ".frag"}
INCLUDE_PATTERN = re.compile(r'\s*#\s*(?:include|embed)\s*[<"]([^>"]+)[>"]')

# Maps a source file to each file that it calls, and that to one of the symbols that it uses.
CallGraph = dict[Path, dict[Path, str]]


class InputError(Exception):
    """The table or the build directory cannot be checked."""


@dataclass(frozen=True)
class Module:
    directory: Path
    uses: frozenset[Path] | None  # None allows every module.
    is_library: bool

    def can_use(self, other: "Module") -> bool:
        return self.uses is None or other.directory in {self.directory, PUBLIC_HEADERS, *self.uses}


def parse_row(row: str) -> Module:
    match = re.fullmatch(r"\| `([\w/]+)` \|[^|]+\| ([^|]+) \|", row)
    if not match:
        raise InputError(f"{TABLE_PATH}: expected | `directory` | text | uses |, but found {row}")
    directory, uses = Path(match[1]), match[2]
    if uses == "anything":
        return Module(directory, None, is_library=False)
    if uses == "public headers":
        return Module(directory, frozenset(), is_library=False)
    if uses != "nothing" and not re.fullmatch(r"`[\w/]+`(, `[\w/]+`)*", uses):
        raise InputError(
            f"{TABLE_PATH}: the uses of {directory} must be nothing, anything, public headers "
            f"or a list of `directories`, but are: {uses}"
        )
    return Module(directory, frozenset(map(Path, re.findall(r"`(.+?)`", uses))), is_library=True)


def read_modules(root: Path) -> dict[Path, Module]:
    """Returns the table's modules by directory. Their uses must exist and have no cycle."""
    _, header, rest = (root / TABLE_PATH).read_text(encoding="utf-8").partition(TABLE_HEADER + "\n")
    if not header:
        raise InputError(f"{TABLE_PATH}: no table has the header {TABLE_HEADER}")
    modules: dict[Path, Module] = {}
    for module in map(parse_row, rest.split("\n\n")[0].splitlines()[1:]):
        if module.directory in modules:
            raise InputError(f"{TABLE_PATH}: {module.directory} has two rows")
        if not (root / module.directory).is_dir():
            raise InputError(f"{TABLE_PATH}: the directory {module.directory} does not exist")
        modules[module.directory] = module
    uses = {directory: module.uses or frozenset() for directory, module in modules.items()}
    for directory, used in uses.items():
        if unknown := used - modules.keys():
            raise InputError(f"{TABLE_PATH}: {directory} uses {min(unknown)}, which has no row")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        cycle = " -> ".join(map(str, reversed(error.args[1])))
        raise InputError(f"{TABLE_PATH}: the uses form a cycle: {cycle}") from None
    return modules


def get_module(modules: dict[Path, Module], source: Path) -> Module:
    """Returns the module of the innermost directory that contains `source`."""
    for directory in source.parents:
        if directory in modules:
            return modules[directory]
    raise InputError(f"{source}: no row of {TABLE_PATH} contains this file")


def find_sources(root: Path, modules: dict[Path, Module]) -> set[Path]:
    """Returns the source files under each top-level directory that the table mentions."""
    return {
        path.relative_to(root)
        for top_directory in {directory.parts[0] for directory in modules}
        for path in (root / top_directory).rglob("*")
        if path.suffix in SOURCE_SUFFIXES
    }


def resolve_include(root: Path, source: Path, name: str) -> Path | None:
    """Returns the project file that `source` includes, or None for a system or generated one."""
    for directory in (source.parent, *INCLUDE_DIRECTORIES):
        path = (root / directory / name).resolve()
        if path.is_file() and path.is_relative_to(root):
            return path.relative_to(root)
    return None


def check_includes(root: Path, modules: dict[Path, Module], sources: set[Path]) -> Iterator[str]:
    for source in sorted(sources):
        module = get_module(modules, source)
        lines = (root / source).read_text(encoding="utf-8").splitlines()
        for line_number, line in enumerate(lines, 1):
            match = INCLUDE_PATTERN.match(line)
            included = resolve_include(root, source, match[1]) if match else None
            if included and not module.can_use(used := get_module(modules, included)):
                yield (
                    f"{source}:{line_number}: includes {included}, "
                    f"but {module.directory} may not use {used.directory}"
                )


def find_library_objects(
    root: Path, build_directory: Path, modules: dict[Path, Module]
) -> dict[Path, Path]:
    """Maps each library source to its object file, from the build's compile_commands.json."""
    objects: dict[Path, Path] = {}
    for command in json.loads((build_directory / "compile_commands.json").read_bytes()):
        path = Path(command["directory"], command["file"]).resolve()
        if path.is_relative_to(root) and not path.is_relative_to(build_directory):
            source = path.relative_to(root)
            if get_module(modules, source).is_library:
                objects.setdefault(source, Path(command["directory"], command["output"]))
    if not objects:
        raise InputError(f"{build_directory} compiles no library source of {root}")
    return objects


def read_call_graph(objects: dict[Path, Path]) -> CallGraph:
    """Taking a function's address or using a variable counts as a call."""
    definitions: dict[str, Path] = {}
    references: list[tuple[Path, str]] = []
    for source, object_path in objects.items():
        command = ["nm", "--extern-only", "--portability", str(object_path)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise InputError(f"{source}: cannot read its object file: {result.stderr.strip()}")
        for symbol, symbol_type, *_ in map(str.split, result.stdout.splitlines()):
            if symbol_type == "U":
                references.append((source, symbol))
            else:
                definitions[symbol] = source
    graph: CallGraph = {source: {} for source in sorted(objects)}
    for source, symbol in references:
        if symbol in definitions:
            graph[source].setdefault(definitions[symbol], symbol)
    return graph


def check_calls(modules: dict[Path, Module], graph: CallGraph) -> Iterator[str]:
    for source, callees in graph.items():
        module = get_module(modules, source)
        for callee, symbol in callees.items():
            if not module.can_use(used := get_module(modules, callee)):
                yield (
                    f"{source}: calls {symbol} in {callee}, "
                    f"but {module.directory} may not use {used.directory}"
                )


def find_shortest_cycle(graph: CallGraph, start: Path) -> list[Path]:
    """Returns the files of a shortest cycle through `start`, or an empty list."""
    paths = deque([[start]])
    visited = {start}
    while paths:
        path = paths.popleft()
        for callee in graph[path[-1]]:
            if callee == start:
                return path
            if callee not in visited:
                visited.add(callee)
                paths.append([*path, callee])
    return []


def check_cycles(graph: CallGraph) -> Iterator[str]:
    """Reports cycles until every file that is on one has been named."""
    reported: set[Path] = set()
    for source in graph:
        if source not in reported and (cycle := find_shortest_cycle(graph, source)):
            reported.update(cycle)
            calls = zip(cycle, [*cycle[1:], source])
            steps = "".join(f" -> {callee} ({graph[caller][callee]})" for caller, callee in calls)
            yield f"{source}: call cycle: {source}{steps}"


def find_violations(root: Path, build_directory: Path) -> list[str]:
    root = root.resolve()
    modules = read_modules(root)
    graph = read_call_graph(find_library_objects(root, build_directory.resolve(), modules))
    return [
        *check_includes(root, modules, find_sources(root, modules)),
        *check_calls(modules, graph),
        *check_cycles(graph),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source_directory", type=Path, help="the root of the checkout")
    parser.add_argument("build_directory", type=Path, help="where its libraries have been built")
    arguments = parser.parse_args()
    try:
        messages = find_violations(arguments.source_directory, arguments.build_directory)
    except (InputError, OSError) as error:
        messages = [str(error)]
    for message in messages:
        print(message, file=sys.stderr)
    return 1 if messages else 0


if __name__ == "__main__":
    sys.exit(main())
