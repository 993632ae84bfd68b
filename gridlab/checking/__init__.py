"""Verdicts on other people's step logs, tables and scripts."""
