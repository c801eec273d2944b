"""`kaggle:ENV`: games under the user's own `kaggle-environments`. See docs/kaggle.md."""
