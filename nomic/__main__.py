"""python -m nomic"""

from nomic.cli import main

if __name__ == "__main__":
    main()
