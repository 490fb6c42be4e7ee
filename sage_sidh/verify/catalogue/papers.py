"""How the ``source`` of a claim names each paper."""

CH = "Costello–Hisil"
CJL = "Costello–Jao–Longa–Naehrig–Renes–Urbanik"
NR = "Naehrig–Renes"
PDJ = "Pereira–Doliskani–Jao"
