"""The pages that a lecturer files: one for the class, and one for each student. Each is a single file."""

from mookao.lab.grading.pages.for_class import class_page
from mookao.lab.grading.pages.for_student import student_page

__all__ = ["class_page", "student_page"]
