"""Rules beyond exact cover. `hook.pxd` is the contract for propagators in Cython; dlx_core exports the classes."""
