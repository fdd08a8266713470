"""The one door into a game. It alone decides who may write, what time it is, and what is counted or taken back."""
