"""The course. A lesson is a notebook and a module of exercises, both in `notebooks/`.

A running lesson calls `lesson`, `samples` and `draw`. Its module uses `exercise` and `parameters`.
The commands start at `one_lesson`, `course`, `study` and `marking.mark_job`.
"""
