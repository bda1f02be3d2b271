"""Teaching: the course, practice, mistakes and diagnosis."""
