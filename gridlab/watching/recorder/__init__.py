"""The part of gridlab that runs inside the student's own Python.

It imports only the standard library and its own modules, and keeps to Python 3.7.
"""
