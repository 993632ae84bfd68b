"""Your turn: questions on one update, and the mistake that a wrong answer shows."""
