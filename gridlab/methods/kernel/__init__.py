"""What all the rules share: their state, their loop, their dice, and their compilation."""
