"""The bundled audits, one folder for each paper."""
