"""Grids as people, spreadsheets and programs write them. This is imported only when a text is not one tidy grid."""
