"""What could be played: open Moves and Actions, ways, wins and remedies. The engine judges each of them."""
