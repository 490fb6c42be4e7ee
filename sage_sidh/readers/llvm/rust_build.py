"""
How a user's Rust is compiled, and which of its functions are the field's.

A file stands alone, and is compiled against a prelude that is made from the library file. Only with
``--build`` is it compiled as a part of its crate. A proof is about the release build, and the build
with debug assertions and overflow checks must give the same result.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import parse
from sage_sidh._support.files import read_text
from sage_sidh.readers.library import Library, Primitive
from sage_sidh.readers.llvm.build import NO_LITERAL_SIZE, Build
from sage_sidh.readers.llvm.clang import producer
from sage_sidh.readers.llvm.compiler import CompileError
from sage_sidh.readers.llvm.debug_info import DebugInfo, Signature, SourceType
from sage_sidh.readers.llvm.flags import BuildOptions
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.module import Function, LinkedProgram, Module
from sage_sidh.readers.llvm.primitives import PrimitiveRecorder
from sage_sidh.readers.llvm.rust_doubts import check_alone, disagreement, may_define_unseen
from sage_sidh.readers.llvm.rust_instances import code_of, probe, with_probes
from sage_sidh.readers.llvm.rust_prelude import PRELUDE, field_types, operators, prelude
from sage_sidh.readers.llvm.rustc import (
    EDITION,
    FOLDER,
    Compiled,
    compile_alone,
    compile_crate,
    package_of,
    target_options,
)
from sage_sidh.readers.llvm.values import Byte, Value
from sage_sidh.readers.text import MAX_SOURCE_BYTES

#: The limbs of an element in the prelude of the release build, and in that of the debug build.
_WORDS, _OTHER_WORDS = 3, 37
#: A path or a type. It can hold no comment, string or block, so it cannot add code to a crate.
_TYPE = re.compile(r"(?:[\w:<>, -])+", re.ASCII)

_expected: ContextVar[Sequence[tuple[Path, str]]] = ContextVar("expected", default=())


@contextmanager
def expecting(functions: Iterable[tuple[Path, str]]) -> Iterator[None]:
    """Within this block, one build of a crate serves all these files and functions."""
    token = _expected.set(list(functions))
    try:
        yield
    finally:
        _expected.reset(token)


def _plain(path: str) -> str:
    """Return ``a::Curve::f`` for ``<a::Curve<b::Fq>>::f::<3>``, and for a trait's method too."""
    while (shorter := re.sub(r"(?<=[\w:])(::)?<[^<>]*>", "", path)) != path:
        path = shorter
    return re.sub(r" as [^<>]*|[<>&]", "", path)


class RustBuild(Build):
    """The ``functions`` of a file, in the release build or in the debug build."""

    def __init__(
        self,
        file: Path,
        library: Library,
        options: BuildOptions,
        functions: Sequence[str],
        is_debug: bool = False,
    ) -> None:
        self.file, self._library, self._options = file, library, options
        self._wanted, self.proves_assertions = functions, not is_debug
        self.is_on_prelude, self._is_debug = not (options.build or options.field), is_debug
        self.has_real_limbs = not self.is_on_prelude
        self._kind, own_field = next(iter(field_types(library).items()))
        equality = Primitive(self._kind, ("a", "b"), None, parse("a - b"), {})
        self.library = library._replace(
            primitives={**operators(library), **library.primitives},
            predicates={"PartialEq": equality, **library.predicates},
        )
        self._field = f"crate::{PRELUDE}::{own_field}"
        if not self.is_on_prelude:
            self._field = options.field or library.project.field or ""
        if options.flags.include or options.flags.std or options.compile_commands:
            raise InputError(
                "folders of headers, an edition of C and a database do not go with Rust"
            )
        if not self._field:
            raise InputError("name the crate's field type with --field, as in crate::fields::Fp2")
        values = [value for value in options.flags.defines.values() if value is not None]
        for text in (self._field, *library.constants, *options.features, *map(str, values)):
            if not _TYPE.fullmatch(text):
                raise InputError(f"{quote(text)} is not a name, a number or a type of Rust")
        for name in functions:
            if not re.fullmatch(r"\w+(::\w+)*", name):
                raise InputError(f"{quote(name)} is not the name or the path of a function of Rust")
        self._compiled = self._compile()
        self._module = self._compiled.module
        self.program = LinkedProgram([self._module])
        fields = [self._module.function(code.symbol) for code in self._probed("field").values()]
        if not fields or not fields[0]:
            raise InputError(f"{file} is not a part of the crate's library, with these features")
        self._field_instance = fields[0]
        #: The full name of the field's type, as the compiler writes it.
        self.field_name = self._module.comments[fields[0].name].partition("_sidh_type::<")[2][:-1]

    def _compile(self) -> Compiled:
        """Compile the expected functions, or only ours, or else all that are not generic."""
        package = package_of(self.file)
        if self._options.build and not package:
            raise InputError(f"--build needs a crate, and no folder above {self.file} has one")
        paths = [path.resolve() for path in (self.file, *self._options.sources)]
        own = {(path, name) for path in paths for name in self._wanted}
        expected = {(path.resolve(), name) for path, name in _expected.get()}
        expected = {pair for pair in expected if package_of(pair[0]) == package}
        attempt = self._crate if self._options.build else self._alone
        plans: list[tuple[set[tuple[Path, str]], list[str]]] = [(own, [])]
        plans.append(({(path, "") for path in paths}, ["-Clink-dead-code"]))
        if self._options.build and not expected <= own:
            plans.insert(0, (own | expected, []))
        error = None
        for functions, flags in plans:
            try:
                compiled = attempt(self._sources(functions), flags)
            except InputError as failure:
                if functions == own and not isinstance(failure, CompileError):
                    raise
                error = failure if functions == own or not error else error
                continue
            found = {_plain(k).rpartition("::")[2] for k in compiled.module.comments.values()}
            if found >= {name.rpartition("::")[2] for name in self._wanted}:
                return compiled
            error = None if functions == own else error
        if isinstance(error, CompileError) and package and not self._options.build:
            raise InputError(
                f"{self.file.name} does not compile alone ({error.errors[0]}); add --build to "
                "compile its crate with cargo, which runs the crate's build scripts and macros"
            )
        if error:
            raise error
        return compiled

    def _sources(self, functions: Iterable[tuple[Path, str]]) -> dict[Path, str]:
        """Return the text of each file, with probes for its functions and for the field."""
        names: dict[Path, set[str]] = {}
        for path, name in sorted(functions):
            names.setdefault(path, set()).update(name.split("::")[-1:] if name else ())
        texts = {
            path: with_probes(
                read_text(path, MAX_SOURCE_BYTES), own, self._field, self._options.flags.defines
            )
            for path, own in names.items()
        }
        # This function's instance has the field's full name in its own, and a parameter of it.
        probes = "\nfn sage_sidh_type<T>(_: &T) {}"
        probes += probe("field", f"sage_sidh_type::<{self._field}>")
        for k, (name, (_, kind)) in enumerate(self.library.constants.items()):
            if self.is_on_prelude:
                name = f"crate::{PRELUDE}::{name.rpartition('::')[2]}"
            elif "::" not in name:
                name = f"<{self._field}>::{name}"
            if self.is_on_prelude or kind == self._kind:
                probes += probe(f"constant_{k}", f"&{name} as *const _")
        others = {path.resolve() for path in self._options.sources} - {self.file.resolve()}
        return {path: text if path in others else text + probes for path, text in texts.items()}

    @cached_property
    def _cfg(self) -> dict[str, str | None]:
        """The ``cfg`` option that each ``--define`` sets, and ``None`` for each ``--undefine``."""
        found: dict[str, str | None] = {}
        for name, value in self._options.flags.defines.items():
            if not name.isidentifier():
                raise InputError(f"{quote(name)} is not a name of Rust")
            found[name] = None if value is None else name if value == 1 else f'{name}="{value}"'
        return found

    def _crate(self, texts: Mapping[Path, str], flags: list[str]) -> Compiled:
        flags = [*flags, *(f"--cfg={option}" for option in self._cfg.values() if option)]
        if "-Clink-dead-code" not in flags:  # Then only what the probes reach is compiled.
            flags.append("-Zcross-crate-inline-threshold=always")
        package = package_of(self.file) or Path()
        compiled = compile_crate(package, texts, self._options.features, flags, self._is_debug)
        for name, option in self._cfg.items():
            if not option and name in [k.partition("=")[0] for k in compiled.cfg]:
                raise InputError(f"the crate's own build sets {name}, so it cannot be undefined")
        return compiled

    def _alone(self, texts: Mapping[Path, str], flags: list[str]) -> Compiled:
        """Make each file a module, which sees the prelude and the others' public items."""
        words = _OTHER_WORDS if self._is_debug else _WORDS
        files = {"prelude.rs": prelude(self.library, words) if self.is_on_prelude else ""}
        root = f'#![allow(warnings)] #[path = "prelude.rs"] mod {PRELUDE}; use {PRELUDE}::*;\n'
        check_alone(texts, self._library if self.is_on_prelude else None)
        paths: dict[str, Path] = {}
        for path in sorted(texts, key=lambda path: path == self.file.resolve()):
            module = re.sub(r"\W|^(?=[0-9])", "_", path.stem, flags=re.ASCII)
            if paths.setdefault(module, path) != path:
                raise InputError(f"two files are named {path.name}; compile a crate with --build")
        names = {}
        for module, path in paths.items():
            others = "".join(f"use crate::r#{other}::*;" for other in paths if other != module)
            files[f"src/{module}.rs"] = f"{texts[path]}\nuse crate::*; {others}\n"
            root += f'#[macro_use] #[path = "src/{module}.rs"] mod r#{module};\n'
            # In a package, crate::f is an item of its root file, and not a namesake in this one.
            if path.name in ("lib.rs", "main.rs") or not package_of(path):
                root += f"use r#{module}::*;\n"
            names[str(path)] = names[f"{FOLDER}/src/{module}.rs"] = path.name
        cfg = [option for option in self._cfg.values() if option]
        cfg += [f'feature="{name}"' for name in self._options.features]
        decided = [*self._cfg, "feature"] if self._options.features else self._cfg
        flags = [*flags, *(f"--cfg={option}" for option in cfg)]
        flags += [f"--check-cfg=cfg({name}, values(any()))" for name in decided]
        try:
            try:
                compiled = compile_alone({**files, "lib.rs": root}, flags, self._is_debug)
            except CompileError as error:
                bounds = set(re.findall(r"cannot find trait `(\w+)`", "\n".join(error.errors)))
                if not bounds or not self.is_on_prelude:
                    raise
                root += "".join(f"use {PRELUDE}::SageSidhField as {k};" for k in sorted(bounds))
                compiled = compile_alone({**files, "lib.rs": root}, flags, self._is_debug)
        except CompileError as error:
            log = re.sub("(?m)^src/", "", "\n".join(error.errors))
            advice = "; say whether it is set, with --define, --undefine or --features"
            raise CompileError(re.sub("(unexpected `cfg`.*)", rf"\1{advice}", log)) from None
        return Compiled(compiled, names, [*target_options(), *cfg])

    def _probed(self, name: str) -> dict[str, Value]:
        """Return the address that each probe of a kind in the given files returns, by symbol."""
        machine = Machine(self.program)
        return {
            symbol: machine.run(function, [])
            for symbol, comment in self._module.comments.items()
            if re.search(f"::sage_sidh_{name}$", comment)
            and (function := self._module.function(symbol))
            and self._is_given(function)
        }

    def _is_given(self, function: Function, *, with_sources: bool = True) -> bool:
        """Return whether a function is defined in the files that the user has named."""
        paths = [self.file, *self._options.sources] if with_sources else [self.file]
        given = {self.shown(str(path)) for path in paths} - {None}
        lines = DebugInfo(self._module, {}).lines(function.debug)
        return any(self.shown(path) in given for path, _ in lines)

    @cached_property
    def element_names(self) -> Mapping[str, str]:
        """The field's type, and the prelude's subfield, by identifiers that no namesake shares."""
        debug = DebugInfo(self._module, {})
        prototype = debug.node(debug.node(self._field_instance.debug).get("type"))
        field = debug.node(debug.node(debug.items(prototype.get("types"))[-1]).get("baseType"))
        found = {field.get("identifier", "?"): self._kind}
        if self.is_on_prelude and len(field_types(self.library)) == 2:
            half = debug.node(debug.items(field["elements"])[0])
            found[debug.node(half["baseType"])["identifier"]] = "fp"
        return found

    @cached_property
    def element_types(self) -> list[SourceType]:
        """The field's type, and that of its halves."""
        ((_, reference),) = self.debug_info(self._module).signature(self._field_instance).parameters
        field = reference.pointee() if reference.pointee else reference
        if not field.element or not field.size:
            raise InputError(f"the field type {self.field_name} must be a struct that holds limbs")
        return [field, *(member.type for member in field.members if member.type.element == "fp")]

    @cached_property
    def inlined_constants(self) -> Mapping[tuple[Byte, ...], tuple[str, str]]:
        """The name of each constant of the library, and the symbol of its probe, by its bytes."""
        found: dict[tuple[Byte, ...], tuple[str, str]] = {}
        constants = self.library.constants
        for k, name in enumerate(constants):
            for symbol, pointer in self._probed(f"constant_{k}").items():
                content = tuple(pointer.block.content[pointer.offset :])
                other, _ = found.setdefault(content, (name, symbol))
                if constants[other] != constants[name]:
                    raise InputError(f"{other} and {name} are equal, but not in the library file")
        return {key: names for key, names in found.items() if all(type(k) is int for k in key)}

    def library_name(self, symbol: str, module: Module) -> str | None:
        """Return the primitive that a function is, going by its full path."""
        owner, _, name = module.comments.get(symbol, "").rpartition("::")
        if self.is_on_prelude:
            return name if owner == f"user::{PRELUDE}::primitives" else None
        field, namespaces = re.escape(self.field_name), self.library.project.namespaces
        trait = rf"<&?{field} as core::ops::arith::(\w+)(?:<&?{field}>)?>"
        if operator := re.fullmatch(trait, owner):
            return operator[1]
        traits = [f"<{self.field_name} as {path}>" for path in namespaces]
        return name if owner in (f"<{self.field_name}>", *traits, *namespaces) else None

    def _path(self, function: Function) -> str:
        return self._module.comments.get(function.name) or function.name

    def _named(self, name: str, symbols: Iterable[str]) -> list[Function]:
        """Return the functions of the given files that a path may stand for."""
        pattern = re.compile(rf"(^|::){'::(.*::)?'.join(map(re.escape, name.split('::')))}$")
        return [
            function
            for symbol in dict.fromkeys(symbols)
            if pattern.search(_plain(self._module.comments.get(symbol) or symbol))
            and (function := self._module.function(symbol))
            and self._is_given(function)
        ]

    def function(self, name: str) -> Function:
        """Return a function by its name, or by as much of its path as tells it from the others."""
        probed = [code.symbol for code in self._probed("function_[0-9]+").values()]
        plain = (k for k, path in self._module.comments.items() if not re.search(r"[\w:]<", path))
        written_out = self._named(name, probed)
        found = written_out or self._named(name, plain)
        # As in Rust itself, a name alone means the file's own function before any method.
        free = [function for function in found if not self._path(function).startswith("<")]
        is_outermost = len(free) == 1 and _plain(self._path(free[0])).count("::") == 2
        if is_outermost and self._is_given(free[0], with_sources=False):
            return free[0]
        paths = sorted(_plain(self._path(function)) for function in found)
        code = code_of(read_text(self.file, MAX_SOURCE_BYTES))
        if written_out and "::" not in name and may_define_unseen(code, name):
            paths.append("what a macro, a trait or a use gives that name")
        if len(paths) > 1:
            raise InputError(f"{name} may be {' or '.join(paths)}; say which")
        if not found:
            raise unknown("function", name, set(re.findall(r"\bfn\s+(\w+)", code)) - {name})
        return found[0]

    def shown(self, path: str) -> str | None:
        """Return a file's name from the workspace's root. Those of other crates have none."""
        names = self._compiled.names
        return names.get(path) or names.get(os.path.realpath(path))

    def check_run(self, machine: Machine) -> None:
        """Refuse ``unsafe`` code, whose rules the IR lacks, and a misdescribed primitive."""
        debug = self.debug_info(self._module)
        if isinstance(machine.hooks, PrimitiveRecorder):
            for name, symbol in dict.fromkeys((k.name, k.symbol) for k in machine.hooks.calls):
                primitive = self.library.functions[name]
                types = debug.declared_types(self._module.descriptions[symbol])[1:]
                if reason := disagreement(primitive, types):
                    raise InputError(f"the primitive {name} {reason}")
        for function in machine.entered if self._compiled.unsafe else ():
            for location in function.locations:
                for path, line in debug.lines(location):
                    if any(path == file and line in lines for file, lines in self._compiled.unsafe):
                        where = machine.hooks.describe(iter([(path, line)]))
                        raise InputError(f"{where}: unsafe code is not read: it may be undefined")

    @cached_property
    def _debug_build(self) -> "RustBuild":
        return RustBuild(self.file, self._library, self._options, self._wanted, is_debug=True)

    def variants(self) -> Iterator[tuple[str, Build]]:
        """Yield the debug build. Its prelude also has elements of another size."""
        size = ", or the size of an element" if self.is_on_prelude else ""
        yield f"debug assertions or overflow checks{size}", self._debug_build

    def assumptions(self) -> list[str]:
        """Return the compiler, the target, the ``cfg`` options and the instances."""
        compiler = re.sub(
            r"^clang LLVM \((rustc) version (\S+).*", r"\1 \2", producer(self._module)
        )
        cfg = ", ".join(self._compiled.cfg)
        found = [
            f"the build is that of {compiler} for {self._module.target}, for release; apart from "
            f"those that name the target, its only cfg options are {cfg}"
        ]
        code = ", then ".join(self._path(self.function(name)) for name in self._wanted)
        if not self._options.build:
            found.append(f"the edition of Rust is {EDITION}")
        if self.is_on_prelude:
            found.append("the code is " + re.sub(rf"\buser::({PRELUDE}::)?", "", code))
            found.append("the types, traits and methods are as the library file gives them")
            return [*found, NO_LITERAL_SIZE]
        found.append(f"the field is {self.field_name}, and the code is {code}")
        if self._options.build:
            found.append("the unsafe code of other crates, and of their macros, is sound")
            found.append("the build scripts and the environment give what they gave this time")
        return found

    def spelled(self, signature: Signature) -> str:
        """Return a signature as Rust writes it."""
        parameters = ", ".join(f"{name}: {kind.name}" for name, kind in signature.parameters)
        text = f"({parameters}) -> {signature.returns.name}".removesuffix(" -> void")
        return f"fn {signature.name}" + text
