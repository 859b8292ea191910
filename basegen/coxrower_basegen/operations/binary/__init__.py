"""Points of y^2 + x*y = x^3 + a*x^2 + b over a binary field."""
