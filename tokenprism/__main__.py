"""`python -m tokenprism` is the `tokenprism` command."""

from tokenprism.cli import main

if __name__ == "__main__":
    main()
