"""Whether two photos show one sheet, and what was written between them. Knows no storage."""
