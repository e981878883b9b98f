"""The DLX file format, as docs/format.md describes it."""
