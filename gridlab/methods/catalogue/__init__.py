"""Every method, declared once. Panel, flags, validation and explanations all come from here."""

from gridlab.methods.catalogue import control, planning, prediction
from gridlab.methods.catalogue.entry import KIND_TITLES, Method
from gridlab.methods.catalogue.family import FAMILIES, Family

CATALOGUE = {
    method.name: method for method in (*control.METHODS, *prediction.METHODS, *planning.METHODS)
}

__all__ = ["CATALOGUE", "FAMILIES", "KIND_TITLES", "Family", "Method"]
