#!/usr/bin/env python
from facesite.cli import main

if __name__ == "__main__":
    main()
