"""`python -m facecore` is the `facecore` command."""

from facecore.cli import main

raise SystemExit(main())
