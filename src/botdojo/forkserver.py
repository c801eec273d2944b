"""`python -m botdojo.forkserver`: how one revision of botdojo runs the bots of another.

Every later revision keeps this command, and its messages in docs/formats.md.
"""

from botdojo.play.process.forkserver import main

if __name__ == "__main__":
    main()
