"""The claim language: one syntax tree, and a reader and a printer for each notation."""
