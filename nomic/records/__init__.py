"""Records of any game: replaying one, writing its GSD and reading that back, and taking a Play back."""
