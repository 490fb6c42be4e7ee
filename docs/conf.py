import sys
from pathlib import Path

from sage_sidh.version import VERSION

sys.path.insert(0, str(Path(__file__).parent))

project, release = "sage_sidh", VERSION
extensions = ["sphinx.ext.autodoc", "sphinx-mathjax-offline", "directives"]
exclude_patterns = ["examples"]  # Fragments that the pages include.
html_theme = "furo"
html_show_copyright = False
default_role = "math"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
