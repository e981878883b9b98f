"""Long runs. `stack` and `walker` split a search; threads, the cluster and checkpoints all pass their stacks around."""
