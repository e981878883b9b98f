"""Puts pictures on paper: `booklet` lays out pages in SVG, and `files` turns SVG into PNG or PDF."""
