"""Figures as the papers print them."""

#: Tables 1 and 2 of [CJLNRU2017]: windows; M, S and cubings; m and s; and the table's elements.
LOGARITHM_COSTS = {
    2: [
        ((), 372, 69378, 0, 1116, 138756, 375),
        ((19,), 375, 7445, 0, 1125, 14890, 43),
        ((51, 7), 643, 4437, 0, 1929, 8874, 25),
        ((84, 21, 5), 716, 3826, 0, 2148, 7652, 25),
        ((114, 35, 11, 3), 1065, 3917, 0, 3195, 7834, 27),
    ],
    3: [
        ((), 239, 78, 28680, 58077, 28836, 242),
        ((15,), 349, 341, 3646, 8339, 4328, 35),
        ((39, 6), 612, 660, 2192, 6220, 3512, 22),
        ((61, 15, 3), 656, 836, 1676, 5320, 3348, 17),
        ((79, 26, 8, 3), 954, 1252, 1427, 5716, 3931, 16),
    ],
}

#: Table 3 of [CJLNRU2017]: bytes of a plain key, and of a key with 2-power and 3-power scalars.
KEY_SIZES = {"uncompressed": 564, "2-power scalars": 328, "3-power scalars": 330}

#: Table 3 of [NR2019], in elements of GF(p), for p434, p503, p610 and p751. The key is the prime
#: of the dual isogeny for "iso", and of the pairing's order for the others.
SIKE_PRIMES = ("p434", "p503", "p610", "p751")
MEMORY = {
    "iso": {2: (1080, 1250, 1525, 1860), 3: (548, 636, 768, 956)},
    "pair": {2: (1290, 1494, 1824, 2226), 3: (820, 952, 1150, 1432)},
    "dlog": {2: (1728, 3200, 3904, 2976), 3: (26244, 30132, 46656, 45684)},
}
#: The paper does not list its windows. These are the ones that come nearest to its figures.
MEMORY_WINDOWS = {2: (4, 5, 5, 4), 3: (5, 5, 6, 5)}

#: Table 3 of [CH2017], by the id of the claim that proves each program.
ISOGENY_COSTS = {
    "mont.xtpl.9m2s": "9M+2S+17a",
    "mont.xtpl.7m5s": "7M+5S+11a",
    "iso3.point": "4M+2S+4a",
    "iso3.curve": "2M+3S+14a",
    "iso4.point": "6M+2S+6a",
    "iso4.curve": "4S+4a",
}
