"""Printed exercises on a method's updates: their numbers, their answers and their words."""
