"""`python -m gunrack`, which works where the `gunrack` script is not on the path."""

from .cli.main import main

if __name__ == "__main__":
    main()
