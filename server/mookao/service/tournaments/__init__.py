"""Tournaments: what organisers and entrants ask for, and the steps by which a worker plays them out."""
