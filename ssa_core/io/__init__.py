"""Users' files: tables and documents in, and scored tables out."""
