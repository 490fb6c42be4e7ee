r"""
Published parameter sets, of two kinds.

A :class:`Preset` is a prime with the few choices that no rule gives. They hold however the prime is
written. A :class:`SchemePreset` is short for a prime and options, such as the groups of tables that
its scheme uses. Those hold only when it is given by name.

EXAMPLES::

    sage: from sage_sidh.params.primes.presets import PRESETS
    sage: PRESETS["p434"].expression
    '2^216*3^137-1'
    sage: all(name == f"p{sage_eval(one.expression).nbits()}" for name, one in PRESETS.items())
    True
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A prime and its choices. The defaults are those of a prime that nobody has published."""

    name: str = ""
    expression: str = ""
    source: str = ""
    aliases: tuple[str, ...] = ()
    #: The length of SIKE's message and of its shared secret.
    message_bytes: int = 16
    #: Whether the second point of the 2-power pairing basis is negated.
    negate_q: bool = False
    #: For each torsion, where the published strategy splits a tree of a given height, if two
    #: splits cost the same and our rule would take the other.
    splits: Mapping[int, Mapping[int, int]] = field(default_factory=dict)
    #: The bits kept of a compressed 3-power secret, where they are fewer than the rule gives.
    compressed_secret_bits: int | None = None


_SIKE = "SIKE, as in Microsoft's PQCrypto-SIDH v3.5.1"
_CHALLENGE = "Microsoft's SIKE cryptographic challenge"
_SQISIGN = "SQIsign 2.0"

_PUBLISHED = (
    Preset(
        name="p434",
        expression="2^216*3^137-1",
        source=_SIKE,
        aliases=("SIKEp434", "SIDHp434"),
        negate_q=True,
        splits={2: {28: 13}, 3: {137: 66, 6: 3}},
    ),
    Preset(
        name="p503",
        expression="2^250*3^159-1",
        source=_SIKE,
        aliases=("SIKEp503", "SIDHp503"),
        message_bytes=24,
        negate_q=True,
    ),
    Preset(
        name="p610",
        expression="2^305*3^192-1",
        source=_SIKE,
        aliases=("SIKEp610", "SIDHp610"),
        message_bytes=24,
        splits={2: {152: 67, 67: 33, 10: 5}},
        compressed_secret_bits=299,
    ),
    Preset(
        name="p751",
        expression="2^372*3^239-1",
        source=_SIKE,
        aliases=("SIKEp751", "SIDHp751"),
        message_bytes=32,
        negate_q=True,
    ),
    Preset(
        name="p182",
        expression="2^91*3^57-1",
        source=_CHALLENGE,
        aliases=("$IKEp182", "IKEp182", "SIKEp182"),
    ),
    Preset(
        name="p217",
        expression="2^110*3^67-1",
        source=_CHALLENGE,
        aliases=("$IKEp217", "IKEp217", "SIKEp217"),
    ),
    Preset(
        name="p426",
        expression="2^2*3^137*5^89-1",
        source="the shape proposed by Costello and Hisil, section 6",
    ),
    Preset(
        name="p765",
        expression="2^391*19^88-1",
        source="Bos and Friedberger, cited by Costello and Hisil",
    ),
    Preset(
        name="p251",
        expression="2^248*5-1",
        source=f"{_SQISIGN}, level 1",
        aliases=("SQIsign1", "SQIsign-I"),
    ),
    Preset(
        name="p383",
        expression="2^376*5*13-1",
        source=f"{_SQISIGN}, level 3",
        aliases=("SQIsign3", "SQIsign-III"),
    ),
    Preset(
        name="p505",
        expression="2^500*3^3-1",
        source=f"{_SQISIGN}, level 5",
        aliases=("SQIsign5", "SQIsign-V"),
    ),
)

PRESETS = {preset.name: preset for preset in _PUBLISHED}
#: Every name of a preset, in lower case.
BY_NAME = {
    name.lower(): preset for preset in PRESETS.values() for name in (preset.name, *preset.aliases)
}
BY_EXPRESSION = {preset.expression: preset for preset in PRESETS.values()}


@dataclass(frozen=True, kw_only=True)
class SchemePreset:
    """A name for a prime and options. The defaults are those of a prime without such a name."""

    name: str = ""
    expression: str = ""
    source: str = ""
    aliases: tuple[str, ...] = ()
    #: The groups of tables that the scheme uses, or ``None`` for all.
    only: tuple[str, ...] | None = None
    message_bytes: int | None = None


def _sqisign(version: str, level: str, expression: str) -> SchemePreset:
    number = {"I": 1, "III": 3, "V": 5}[level]
    return SchemePreset(
        name=f"SQIsign{version}-{level}",
        expression=expression,
        source=f"SQIsign {version}, level {number}",
        aliases=(f"SQIsign{version}-{number}",),
        only=("field", "chains", "e0"),
    )


def _poke(level: str, security: int, expression: str) -> SchemePreset:
    return SchemePreset(
        name=f"POKE-{level}",
        expression=expression,
        source=f"POKE, level {level}",
        aliases=(f"POKE-{security}",),
        only=("field", "chains", "bases", "strategies"),
    )


def _sike(name: str, expression: str, message_bytes: int) -> SchemePreset:
    return SchemePreset(
        name=name,
        expression=expression,
        source="SIKE, as in Microsoft's vOW4SIKE_on_HW",
        aliases=(f"SIKE{name}", f"SIDH{name}"),
        message_bytes=message_bytes,
    )


_SCHEMES = (
    _sqisign("2.0", "I", "5*2^248-1"),
    _sqisign("2.0", "III", "65*2^376-1"),
    _sqisign("2.0", "V", "27*2^500-1"),
    _sqisign("3.0", "I", "3*2^324-1"),
    _sqisign("3.0", "III", "27*2^500-1"),
    _sqisign("3.0", "V", "17*2^664-1"),
    SchemePreset(
        name="CSIDH-512",
        expression="4*primes(3..373)*587-1",
        source="CSIDH's reference code",
        aliases=("CSIDH512",),
        only=("field", "chains", "factors"),
    ),
    _poke("I", 128, "2^128*3^162*5^18*18-1"),
    _poke("III", 192, "2^192*3^243*5^27*245-1"),
    _poke("V", 256, "2^256*3^324*5^36*547-1"),
    _sike("p377", "2^191*3^117-1", message_bytes=16),
    _sike("p546", "2^273*3^172-1", message_bytes=24),
    _sike("p697", "2^356*3^215-1", message_bytes=32),
)

SCHEMES = {scheme.name: scheme for scheme in _SCHEMES}
#: Every name of a scheme, in lower case.
SCHEME_BY_NAME = {
    name.lower(): scheme for scheme in _SCHEMES for name in (scheme.name, *scheme.aliases)
}
