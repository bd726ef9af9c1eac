"""`python -m kowairo` is the `kowairo` command."""

from kowairo.cli import main

main()
