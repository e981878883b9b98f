"""The search engines. They know the contract of the hook, but no particular constraint."""
