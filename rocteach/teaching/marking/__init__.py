"""Marked work.

Handing out: `roster` reads the class list, and `copies` makes the notebooks for the students'
`folders`. A notebook carries its questions as a `paper`, and the teacher keeps the `key`.

Marking: `handed_in` reads what comes back, `notebook_marks` judges each notebook, `class_marks`
decides which count, and `mark_job` writes the results. Any step may find `problems`.
"""
