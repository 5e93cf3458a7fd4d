"""Adds a column of grades to a course site's own export."""

from mookao.uploads.gradebooks.gradebook import Gradebook, read_gradebook
from mookao.uploads.gradebooks.students import Person

__all__ = ["Gradebook", "Person", "read_gradebook"]
