"""The learning rules, a file to a family, in the order and symbols of Sutton & Barto."""
