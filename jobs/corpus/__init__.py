"""What the stages hand each other: articles, titles, anchors, the vocabulary and counts."""
