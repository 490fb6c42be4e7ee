"""``python -m sage_sidh``."""

from sage_sidh.cli.main import main

if __name__ == "__main__":
    main()
