#!/usr/bin/env python3
from talishar_site.cli import main

if __name__ == "__main__":
    main()
