"""The verdict on a step log of a one-step method. It begins in `check`."""
