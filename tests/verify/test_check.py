"""The table checker catches and locates damage."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import as_users_save, cli, refusal

from sage_sidh import check, generate

SIKE_LIKE, ODD = "2^64*3^42*131-1", "2^2*3^40*5^28-1"
