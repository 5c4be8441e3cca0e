"""Builds and runs the programs of project/ with each way of getting tarn, with no network.

Usage: consumer_test.py PROJECT_ROOT COMPILER...

tarn is compiled once, unoptimised and in joined files, for a parent with a git wrap, whose installed
copy then serves pkg-config and CMake. TARN_THOROUGH=1 also builds the `meson dist` archive: its core
for a parent, and installed as a project of its own: static, file by file, and shared.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap

ROOT = Path(sys.argv[1])
COMPILER = sys.argv[2:]
PROJECT = Path(__file__).resolve().with_name("project")
SHIPPED = ("meson.build", "meson_options.txt", "include", "lib", "packaging", "tests", "bench",
           "tools", "docs")
QUICKLY = ("--buildtype=plain", "-Dunity=on", "-Dunity_size=200")
# Each program's source, what pkg-config knows its dependencies as, and what it prints.
PROGRAMS = {
    "game": ("game.cpp", ["tarn"], r"^x=3 sharing=3\n$"),
    "game_in_c": ("game_in_c.c", ["tarn"], r"^x=3\n$"),
    "saves": ("saves.cpp", ["tarn-io"], r"^entities=6\n$"),
    "explore": ("explore.cpp", ["tarn-explorer"], r"^http://\S+:[1-9]\d+\S* answered=0\n$"),
    "storage_test": ("storage_test.cpp", ["tarn-conformance", "gtest_main"],
                     r"\[  PASSED  \] [1-9]\d+ tests"),
}
PROVIDE = "[provide]\ndependency_names = tarn, tarn-io, tarn-explorer, tarn-conformance\n"
SCRATCH = tempfile.TemporaryDirectory()


def run(*command: str | Path, **environment: str) -> str:
    """Returns the output, and fails with it."""
    # Meson sets a library path for its tests, and git's hooks a repository.
    inherited = {name: value for name, value in os.environ.items()
                 if name != "LD_LIBRARY_PATH" and not name.startswith("GIT_")}
    result = subprocess.run(command, env={**inherited, "CXX": shlex.join(COMPILER), **environment},
                            capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def introspect(build: Path, topic: str) -> list | dict:
    return json.loads(run("meson", "introspect", f"--{topic}", build))


@functools.cache
def repository() -> Path:
    """The working tree as it is, committed."""
    clone = Path(SCRATCH.name, "repository")
    clone.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    git = ("git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
           "-c", "commit.gpgsign=false")
    for step in (("init", "--initial-branch=main"), ("add", "."), ("commit", "--message=All")):
        run(*git, *step)
    return clone


@functools.cache
def own_build() -> Path:
    """tarn as the top-level project, configured but not built."""
    build = Path(SCRATCH.name, "own build")
    run("meson", "setup", build, repository(), "-Ddefault_library=both", "--libdir=lib",
        "-Dtests=disabled", "-Dbenchmarks=disabled", "-Dtools=disabled")
    return build


@functools.cache
def archive() -> Path:
    run("meson", "dist", "-C", own_build(), "--no-tests", "--formats=gztar")
    return next((own_build() / "meson-dist").glob("tarn-*.tar.gz"))


def parent(name: str, wrap: str) -> Path:
    project = Path(SCRATCH.name, name)
    shutil.copytree(PROJECT, project)
    (project / "subprojects" / "packagefiles").mkdir(parents=True)
    (project / "subprojects" / "tarn.wrap").write_text(f"{wrap}\n{PROVIDE}")
    return project


def git_parent(name: str) -> Path:
    return parent(name, f"[wrap-git]\nurl = {repository().as_uri()}\nrevision = main\n")


def configure(project: Path, *options: str, **environment: str) -> Path:
    run("meson", "setup", project / "build", project, "--force-fallback-for=tarn", *QUICKLY,
        *options, **environment)
    return project / "build"


@functools.cache
def whole_parent() -> Path:
    build = configure(git_parent("whole parent"), "-Ddefault_library=both", "-Dtarn:werror=true",
                      "-Dtarn:default_library=both", "-Dtarn:checks=true", "--libdir=lib",
                      f"--prefix={SCRATCH.name}/both")
    run("ninja", "-C", build)
    return build


@functools.cache
def bare_parent() -> Path:
    """It can find nothing but the headers of Boost."""
    project = parent("bare parent", f"""[wrap-file]
directory = {archive().name.removesuffix(".tar.gz")}
source_filename = {archive().name}
source_hash = {hashlib.sha256(archive().read_bytes()).hexdigest()}
""")
    shutil.copy(archive(), project / "subprojects" / "packagefiles")
    boost = next(found for found in introspect(own_build(), "dependencies")
                 if found["name"] == "boost")
    headers = next(flag[2:] for flag in boost["compile_args"] if flag.startswith("-I"))
    nothing = Path(SCRATCH.name, "nothing")
    nothing.mkdir()
    machine = project / "machine.ini"
    machine.write_text(f"[properties]\nboost_includedir = '{headers}'\n"
                       f"boost_librarydir = '{nothing}'\n[binaries]\ncmake = 'false'\n")
    return configure(project, "-Deverything=false", "-Dtarn:werror=true", f"--native-file={machine}",
                     "-Dtarn:conformance=disabled", PKG_CONFIG="false")


@functools.cache
def prefix() -> Path:
    run("meson", "install", "-C", whole_parent(), "--no-rebuild")
    return Path(SCRATCH.name, "both")


class Consumer(unittest.TestCase):
    def check_programs(self, folder: Path, *, shared: bool, names=tuple(PROGRAMS)) -> None:
        for name in names:
            self.assertRegex(run(folder / name), PROGRAMS[name][2])
            self.assertEqual("[libtarn" in run("readelf", "--dynamic", folder / name), shared, name)

    def check_pkg_config(self, installed: Path, *kinds: str) -> None:
        path = os.pathsep.join([f"{installed}/lib/pkgconfig", os.environ.get("PKG_CONFIG_PATH", "")])

        def flags(*arguments: str) -> list[str]:
            return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_PATH=path))

        for kind in kinds:
            (installed / kind).mkdir()
        for name, (source, packages, _) in PROGRAMS.items():
            language = ("-x", "c", "-std=c11") if source.endswith(".c") else ("-std=c++20",)
            compiled = installed / f"{name}.o"
            run(*COMPILER, *language, *flags("--cflags", *packages), "-c", PROJECT / source,
                "-o", compiled)
            for kind in kinds:
                libraries = flags("--libs", *packages)
                if kind == "static" and "shared" in kinds:
                    libraries = [re.sub(r"^-l(tarn.*)", r"-l:lib\1.a", flag)
                                 for flag in flags("--libs", "--static", *packages)]
                paths = [f"-Wl,-rpath,{flag[2:]}" for flag in libraries if flag.startswith("-L")]
                run(*COMPILER, compiled, *libraries, *paths, "-o", installed / kind / name)
        for kind in kinds:
            self.check_programs(installed / kind, shared=kind == "shared")

    def cmake(self, installed: Path, *options: str) -> Path:
        build = installed.with_name(f"cmake for {installed.name}")
        *launcher, compiler = COMPILER
        run("cmake", "-S", PROJECT, "-B", build, "-GNinja", "-Uwanted_*", *options,
            f"-DCMAKE_PREFIX_PATH={installed}", f"-DCMAKE_CXX_COMPILER={compiler}",
            f"-DCMAKE_CXX_COMPILER_LAUNCHER={';'.join(launcher)}")
        return build

    def check_cmake(self, installed: Path, *options: str, shared: bool) -> None:
        build = self.cmake(installed, *options)
        run("ninja", "-C", build)
        self.check_programs(build, shared=shared)


class Subproject(Consumer):
    def test_a_parent_with_werror_gets_each_dependency_through_a_git_wrap(self) -> None:
        self.check_programs(whole_parent(), shared=True)

    def test_only_the_libraries_come_along(self) -> None:
        ours = [Path(target["defined_in"]) for target in introspect(whole_parent(), "targets")
                if target["subproject"] == "tarn"]
        tarn = whole_parent().parent / "subprojects" / "tarn"
        self.assertEqual({file.relative_to(tarn).parts[0] for file in ours}, {"lib"})
        self.assertEqual(introspect(whole_parent(), "tests"), [])

    def test_the_core_from_the_dist_archive_needs_only_the_headers_of_boost(self) -> None:
        commands = run("ninja", "-C", bare_parent(), "-t", "commands")
        self.assertIn("libtarn.a", commands)
        self.assertNotRegex(commands, "boost_json|tbb|gtest")

    def test_a_parent_that_links_statically_installs_nothing_of_tarn(self) -> None:
        self.assertEqual(introspect(bare_parent(), "installed"), {})

    def test_too_old_a_standard_for_tarn_itself_stops_the_setup(self) -> None:
        with self.assertRaisesRegex(AssertionError, r"tarn needs C\+\+20 or later"):
            configure(git_parent("old parent"), "-Dtarn:cpp_std=c++17")


class Installed(Consumer):
    def test_tarn_on_its_own_installs_what_is_tested_here(self) -> None:
        def files(build: Path) -> list[str]:
            return sorted(Path(file).name for file in introspect(build, "installed").values())

        self.assertEqual(files(own_build()), files(whole_parent()))

    def test_without_cli11_or_arrow_only_the_libraries_are_set_up(self) -> None:
        build = Path(SCRATCH.name, "no programs")
        run("meson", "setup", build, repository(), "-Dtests=disabled", PKG_CONFIG="false",
            CMAKE="false")
        installed = {Path(file).name for file in introspect(build, "installed").values()}
        self.assertIn("libtarn-explorer.a", installed)
        self.assertNotIn("executable", [target["type"] for target in introspect(build, "targets")])

    def test_pkg_config_serves_static_and_shared(self) -> None:
        self.check_pkg_config(prefix(), "static", "shared")
        self.assertIn("-DTARN_CHECKS", (prefix() / "lib/pkgconfig/tarn.pc").read_text())

    def test_cmake_serves_static_and_shared_from_a_tree_that_was_moved(self) -> None:
        moved = prefix().rename(prefix().with_name("moved"))
        self.addCleanup(moved.rename, prefix())
        version = introspect(own_build(), "projectinfo")["version"]
        self.check_cmake(moved, f"-Dwanted_version={version}", shared=True)
        self.check_cmake(moved, "-Dtarn_USE_STATIC_LIBS=ON", shared=False)
        self.assertIn("-DTARN_CHECKS", (self.cmake(moved) / "build.ninja").read_text())

    def test_cmake_keeps_to_a_range_of_versions(self) -> None:
        version = introspect(own_build(), "projectinfo")["version"]
        for wanted in (f"0.0.1...{version}", f"{version}...<99"):
            self.cmake(prefix(), f"-Dwanted_version={wanted}")
        for wanted in (f"0.0.1...<{version}", "0.0.1...0.0.2", "98...99"):
            with self.assertRaisesRegex(AssertionError, r"requested\s+version\s+range"):
                self.cmake(prefix(), f"-Dwanted_version={wanted}")

    def test_gdb_finds_both_files_of_its_printers(self) -> None:
        self.assertEqual({file.name for file in (prefix() / "share/tarn/gdb").iterdir()},
                         {file.name for file in (ROOT / "tools/gdb").glob("*.py")})

    def test_cmake_refuses_what_is_not_there(self) -> None:
        for option, words in (("-Dwanted_component=sound", "tarn::sound is not installed"),
                              ("-Dwanted_version=99", r'requested\s+version\s+"99"')):
            with self.assertRaisesRegex(AssertionError, words):
                self.cmake(prefix(), option)


@unittest.skipUnless(os.environ.get("TARN_THOROUGH"), "it takes TARN_THOROUGH=1")
class Released(Consumer):
    def check_release(self, kind: str, *options: str) -> None:
        folder = Path(SCRATCH.name, f"{kind} release")
        shutil.unpack_archive(archive(), folder)
        installed = Path(SCRATCH.name, kind)
        run("meson", "setup", folder / "build", next(folder.iterdir()), *options,
            "--werror", f"--default-library={kind}", f"--prefix={installed}", "--libdir=lib",
            "-Dtests=disabled", "-Dbenchmarks=disabled")
        run("meson", "install", "-C", folder / "build")
        self.assertIn("tarn", run(installed / "bin" / "tarn", "--version"))
        self.check_pkg_config(installed, kind)
        self.check_cmake(installed, shared=kind == "shared")

    def test_the_core_from_the_dist_archive_serves_a_bare_parent(self) -> None:
        run("ninja", "-C", bare_parent())
        self.check_programs(bare_parent(), shared=False, names=["game"])

    def test_a_static_release_installs_and_serves(self) -> None:
        self.check_release("static", "--buildtype=plain")

    def test_a_shared_release_installs_and_serves(self) -> None:
        self.check_release("shared", *QUICKLY)


if __name__ == "__main__":
    with SCRATCH:
        sys.exit(tap.run(Subproject, Installed, Released))
