r"""
Published parameter sets: the prime, its source, and the few choices that no rule gives.

EXAMPLES::

    sage: from sage_sidh.params.primes.presets import PRESETS
    sage: PRESETS["p434"].expression
    '2^216*3^137-1'
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Preset:
    """A prime and its choices. The defaults are those of a prime that nobody has published."""

    name: str = ""
    expression: str = ""
    source: str = ""
    aliases: tuple[str, ...] = ()
    message_bytes: int = 16
    #: Whether the second point of the 2-power pairing basis is negated.
    negate_q: bool = False
    #: For each torsion, the heights at which the strategy breaks a tie otherwise than our rule.
    splits: Mapping[int, Mapping[int, int]] = field(default_factory=dict)
    #: The bits kept of a compressed 3-power secret, where they are fewer than the rule gives.
    compressed_secret_bits: int | None = None


_SIKE = "SIKE, as in Microsoft's PQCrypto-SIDH v3.5.1"
_CHALLENGE = "Microsoft's SIKE cryptographic challenge"
_SQISIGN = "SQIsign 2.0"

PRESETS = {
    preset.name: preset
    for preset in (
        Preset(
            "p434",
            "2^216*3^137-1",
            _SIKE,
            ("SIKEp434", "SIDHp434"),
            negate_q=True,
            splits={2: {28: 13}, 3: {137: 66, 6: 3}},
        ),
        Preset("p503", "2^250*3^159-1", _SIKE, ("SIKEp503", "SIDHp503"), 24, negate_q=True),
        Preset(
            "p610",
            "2^305*3^192-1",
            _SIKE,
            ("SIKEp610", "SIDHp610"),
            24,
            splits={2: {152: 67, 67: 33, 10: 5}},
            compressed_secret_bits=299,
        ),
        Preset("p751", "2^372*3^239-1", _SIKE, ("SIKEp751", "SIDHp751"), 32, negate_q=True),
        Preset("p182", "2^91*3^57-1", _CHALLENGE, ("$IKEp182", "IKEp182", "SIKEp182")),
        Preset("p217", "2^110*3^67-1", _CHALLENGE, ("$IKEp217", "IKEp217", "SIKEp217")),
        Preset("p426", "2^2*3^137*5^89-1", "the shape proposed by Costello and Hisil, section 6"),
        Preset("p765", "2^391*19^88-1", "Bos and Friedberger, cited by Costello and Hisil"),
        Preset("p251", "2^248*5-1", f"{_SQISIGN}, level 1", ("SQIsign1", "SQIsign-I")),
        Preset("p383", "2^376*5*13-1", f"{_SQISIGN}, level 3", ("SQIsign3", "SQIsign-III")),
        Preset("p505", "2^500*3^3-1", f"{_SQISIGN}, level 5", ("SQIsign5", "SQIsign-V")),
    )
}

#: Every name of a preset, in lower case.
BY_NAME = {
    name.lower(): preset for preset in PRESETS.values() for name in (preset.name, *preset.aliases)
}
BY_EXPRESSION = {preset.expression: preset for preset in PRESETS.values()}
