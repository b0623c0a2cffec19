"""The curve-reading test and the exam: a different paper for each student, their keys, and the marks."""
