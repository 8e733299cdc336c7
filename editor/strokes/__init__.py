"""Styles, and the kernels that paint them."""
