"""The built-in kinds. Each module whose name has no leading underscore defines one, as `KIND`."""
