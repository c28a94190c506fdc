"""The records that the stages hand to each other. Nothing here reads a picture, a file or the database."""
