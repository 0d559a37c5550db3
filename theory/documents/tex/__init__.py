"""One pass over a document's tokens, in TeX's own order, that leaves what TeX would typeset.

`tokens` cuts lines into tokens and `stream` hands them out. `engine` expands macros and keeps
groups. The commands that it obeys are in `definitions`, `conditionals`, `numbers`, `loops`,
`environments` and `loading`. What LaTeX and its packages define is in `packages/`, written in TeX.
"""
