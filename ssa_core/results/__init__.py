"""What `explain` and `link` give, and how a page or a notebook shows it."""
