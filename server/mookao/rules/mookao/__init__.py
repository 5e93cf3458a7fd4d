"""MooKao, the game by Eryka Stachowska, published by Trefl."""
