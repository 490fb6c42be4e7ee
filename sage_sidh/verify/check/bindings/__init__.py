r"""
Checking anyone's constants, by a *bindings file* that says what each of them means.

A constant in somebody's library is a row of words. A *binding* says how those are stored, such as
"five limbs of 51 bits, in Montgomery form", and what they should be, such as "the element 1/3". We
work out that meaning from the prime alone, and compare.

1. ``file`` reads the bindings, and ``expressions`` evaluates what they say.
2. ``c_constants``, or ``rust_constants`` with ``rust_modules``, finds the ``words`` behind a name.
3. ``meanings`` judges them.

The checks of our own tables refuse C whose values could differ in another build. Other people's C
is full of such conditions, so here the bindings name the builds, and the report says that it
speaks only of those. It also lists the constants that no binding covers.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from pathlib import Path

from sage_sidh._support.arguments import as_path, optional, require_function
from sage_sidh._support.errors import InputError
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.threads import require_main_thread
from sage_sidh.params.primes.reading import read_prime
from sage_sidh.verify.check import CheckReport
from sage_sidh.verify.check.base_field import BaseField, already_proved
from sage_sidh.verify.check.bindings.c_constants import CConstants
from sage_sidh.verify.check.bindings.file import BoundFile, ConstantBinding, blaming, read_bindings
from sage_sidh.verify.check.bindings.meanings import BoundConstant, depth_constant
from sage_sidh.verify.check.bindings.rust_constants import RustConstants
from sage_sidh.verify.check.bindings.words import Constants, Defined, Found, NoWords
from sage_sidh.verify.check.remarks import Location, Remark
from sage_sidh.verify.check.stored import Unreadable

_ONLY_THESE_BUILDS = "C was judged only with the flags given here, as clang compiles it for x86-64"
_MACRO_FLAG = re.compile(r"-[DU](\w+)")


def _constants_of(source: BoundFile) -> Constants:
    if source.path.suffix.lower() == ".rs":
        return RustConstants(source.path)
    names = [name for binding in source.bindings for name in binding.names]
    depths = filter(None, map(depth_constant, source.bindings))
    return CConstants(source.path, source.flags, [*names, *depths])


def _joined(binding: ConstantBinding, parts: list[Found]) -> Found:
    """Return the words of all the names of a binding, cut to its slice."""
    place = parts[0].place
    words = [word for part in parts for word in part.words]
    is_gmp = any(part.is_gmp for part in parts)
    if is_gmp and (len(parts) > 1 or "slice" in binding.keys):
        raise InputError("an integer of GMP cannot be sliced, or joined to another name")
    if not words:
        raise NoWords("unreadable", place, "it holds no words")
    match binding.keys.get("slice", [0, len(words)]):
        case [int(start), int(end)] if 0 <= start < end:
            if end > len(words):
                raise NoWords(
                    "wrong", place, f"it has {len(words)} words, and the slice needs {end}"
                )
            return Found(place, words[start:end], is_gmp=is_gmp)
    raise InputError("slice must be [start, end], with 0 <= start < end")


class _Run:
    """The report so far, and the words of each file that some binding has covered."""

    def __init__(self, files: int) -> None:
        self.report = CheckReport(files)
        self._field = cache(lambda prime: BaseField(read_prime(prime).value))
        #: Several sources may share a file, so what is left is known only at the end.
        self._covered: dict[Hashable, set[Hashable]] = defaultdict(set)
        self._read: list[tuple[list[Defined], set[Hashable]]] = []
        #: For each macro that a flag sets, whether some file has its name.
        self._is_mentioned: dict[str, bool] = {}

    def judge(self, source: BoundFile) -> None:
        """Judge all the bindings of one source."""
        with blaming(source.where):
            field = self._field(source.prime)
            try:
                constants = _constants_of(source)
            except Unreadable as error:
                place = Location(*error.place, "the file")
                self._add(source, Remark("unreadable", (place,), error.reason))
                return
        covered = self._covered[source.path, source.build, tuple(source.flags)]
        for binding in source.bindings:
            try:
                with blaming(f"{binding.names[0]} in {source.where}"):
                    self._judge_binding(source, binding, constants, field, covered)
            except NoWords as reason:
                self._add(source, Remark(reason.kind, (reason.place,), str(reason)))
        self._read.append((list(constants.defined()), covered))
        for macro in (found[1] for flag in source.flags if (found := _MACRO_FLAG.match(flag))):
            self._is_mentioned[macro] = self._is_mentioned.get(macro) or constants.mentions(macro)

    def _judge_binding(
        self,
        source: BoundFile,
        binding: ConstantBinding,
        constants: Constants,
        field: BaseField,
        covered: set[Hashable],
    ) -> None:
        def find(name: str) -> Found:
            found = constants.find(name)
            if found.note:
                self._add(source, Remark("note", (found.place,), found.note))
            return found

        found = _joined(binding, list(map(find, binding.names)))
        covered.update(word.identity for word in found.words)
        if name := depth_constant(binding):
            covered.update(word.identity for word in find(name).words)
        array = BoundConstant(binding, found, field, find).judge()
        for remark in array.remarks:
            self._add(source, remark)
        if array.is_sound and len(found.words) > 1:
            self.report.arrays += 1
        elif array.is_sound:
            self.report.constants += 1

    def _add(self, source: BoundFile, remark: Remark) -> None:
        if source.build and remark.kind != "note":
            remark = remark._replace(message=f"{remark.message} (in the build {source.build})")
        self.report.remarks.append(remark)

    def note_unbound(self) -> None:
        """List the constants of each file that have a word which no binding covers."""
        left: dict[str, dict[str, None]] = defaultdict(dict)
        for defined, covered in self._read:
            for file, name, words in defined:
                if words.isdisjoint(covered):
                    left[file][name] = None
                elif not words <= covered:
                    left[file][f"part of {name}"] = None
        for file, names in left.items():
            message = f"not bound, and so not judged: {', '.join(names)}"
            self.report.remarks.append(Remark("note", (Location(file, 1, "the file"),), message))

    def note_idle_flags(self, place: Location) -> None:
        """List the macros of flags that no file has. A mistyped one leaves its branch unseen."""
        if idle := [
            macro for macro, is_mentioned in self._is_mentioned.items() if not is_mentioned
        ]:
            message = f"set by a flag, but named in no file that was read: {', '.join(idle)}"
            self.report.remarks.append(Remark("note", (place,), message))


def check_bindings(
    path: str | Path, root: str | Path | None = None, *, progress: Progress = silent
) -> CheckReport:
    r"""
    Check the constants of any C or Rust against a bindings file, which says what they mean.

    The sources are relative to ``root``, by default the folder of the bindings file. They are never
    run. The report is ``ok`` if every bound constant is right, and its notes list the others.

    EXAMPLES:

    For `p = 431` in two bytes, `R = 2^{16}`. The Montgomery form of 1 is `R \bmod p = 24`::

        sage: from pathlib import Path
        sage: from sage_sidh import check_bindings
        sage: folder = Path(tmp_dir())
        sage: _ = (folder / "fp.h").write_text(
        ....:     "const uint8_t P[2] = {0xAF, 0x01}, ONE[2] = {24, 0}, HALF[2] = {13, 0};")
        sage: _ = (folder / "fp.toml").write_text('''
        ....:     prime = "431"
        ....:     [[source]]
        ....:     file = "fp.h"
        ....:     montgomery = true
        ....:     constants = [{ name = "P", integer = "p" },
        ....:                  { name = "HALF", element = "1/2" }]''')
        sage: check_bindings(folder / "fp.toml")
        ...fp.h:1: HALF[0]: wrong: it is not '1/2'
        ...fp.h:1: the file: note: not bound, and so not judged: ONE
        ...fp.toml:1: the file: note: C was judged only with the flags given here, ...
        FAILED: 1 finding; 1 array and 0 constants in 1 file are right
    """
    require_main_thread()
    require_function(progress, "progress")
    path = as_path(path, "path")
    sources = read_bindings(path, optional(as_path, root, "root") or path.parent)
    for source in sources:
        # A compiler passes over a folder that is not there, and may find another header instead.
        folders = [Path(flag[2:]) for flag in source.flags if flag.startswith("-I")]
        for needed in (source.path, *folders):
            if not needed.exists():
                raise InputError(f"{source.where}: there is no {needed}; is the root right?")
    run = _Run(files=len({source.path for source in sources}))
    with already_proved():
        for done, source in enumerate(sources):
            progress("checking", done, len(sources))
            run.judge(source)
    run.note_unbound()
    report, place = run.report, Location(str(path), 1, "the file")
    run.note_idle_flags(place)
    if any(source.path.suffix.lower() != ".rs" for source in sources):
        report.remarks.append(Remark("note", (place,), _ONLY_THESE_BUILDS))
    report.remarks = list(dict.fromkeys(report.remarks))
    return report
